package veilfit;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
    }

    /** The page's snippets are one program. Run by the page's command, it prints what its comments say and no more. */
    @Test
    void theSnippetsCompileAndRun(@TempDir Path folder) throws Exception {
        String page = Files.readString(Path.of("../../docs/java.md"));
        String code = String.join("", matches("(?s)```java\n(.*?)```", page));
        String imports = code.lines().filter(line -> line.startsWith("import ")).collect(joining("\n"));
        String body = code.lines().filter(line -> !line.startsWith("import ")).collect(joining("\n"));
        String program = "%s%nvoid main() throws Exception {%n%s%n}".formatted(imports, body);
        Files.writeString(folder.resolve("Host.java"), program);

        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        for (String word : matches("(?m)^java (.*)", page).getFirst().split(" ")) {
            command.add(word.endsWith(".jar") ? System.getProperty("jar") : word);
        }
        Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
        List<String> expected = matches("// prints (.*)", code);
        assertFalse(expected.isEmpty());
        assertEquals(expected, process.inputReader().lines().toList());
        assertEquals(0, process.waitFor());
    }
}
