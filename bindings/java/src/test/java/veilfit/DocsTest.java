package veilfit;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
    }

    /** The page's snippets are one program, which prints what its comments say. */
    @Test
    void theSnippetsCompileAndRun(@TempDir Path folder) throws Exception {
        String page = Files.readString(Path.of("../../docs/java.md"));
        String code = String.join("", matches("(?s)```java\n(.*?)```", page));
        String imports = code.lines().filter(line -> line.startsWith("import ")).collect(joining("\n"));
        String body = code.lines().filter(line -> !line.startsWith("import ")).collect(joining("\n"));
        String program = "%s%nclass Page { public static void main(String[] arguments) throws Exception {%n%s%n}}";
        Path source = Files.writeString(folder.resolve("Page.java"), program.formatted(imports, body));

        String java = System.getProperty("java.home") + "/bin/java";
        Process process = new ProcessBuilder(java, "-cp", System.getProperty("jar"), source.toString())
                .redirectErrorStream(true)
                .start();
        List<String> expected = matches("// prints (.*)", code);
        assertFalse(expected.isEmpty());
        assertEquals(expected, process.inputReader().lines().toList());
        assertEquals(0, process.waitFor());
    }
}
