package veilfit;

import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Every function of veilfit.h has a public counterpart here. The binding calls the Rust library and not the C ABI, so
 * this goes by name: veilfit_key_share_public_key is KeyShare.publicKey.
 */
class ExportsTest {
    /** Verbs that Java spells otherwise in every class. */
    private static final Map<String, String> VERBS =
            Map.of("new", "create", "clone", "copy", "len", "size", "save", "toBytes", "load", "fromBytes");

    /** Exports, as patterns, whose work is done by a method of another name. */
    private static final Map<String, String> ELSEWHERE = Map.ofEntries(
            // Java has no functions outside a class, and "public" and "import" are reserved words.
            entry("version", "Veilfit.version"),
            entry("kernel_name", "Veilfit.kernelName"),
            entry("threads", "Veilfit.threads"),
            entry("set_threads", "Veilfit.setThreads"),
            entry("text_tokenise", "TextFeatures.tokenise"),
            entry("identity_public", "Identity.publicIdentity"),
            entry("ciphertexts_import", "Ciphertexts.fromPaillier"),
            entry("ciphertexts_export", "Ciphertexts.toPaillier"),
            // Errors are exceptions, and results come with the last event.
            entry("error_message", "VeilfitException.getMessage"),
            entry("error_party", "VeilfitException.party"),
            entry("error_index", "VeilfitException.index"),
            entry("task_take_.*", "Event$Done.result"),
            // Java's own types and overloads take the place of a suffix.
            entry("range_integers", "Range.of"),
            entry("plaintexts_from_int64", "Plaintexts.of"),
            entry("plaintexts_from_double", "Plaintexts.ofDoubles"),
            entry("plaintexts_from_steps", "Plaintexts.ofSteps"),
            entry("plaintexts_to_int64", "Plaintexts.toLongs"),
            entry("plaintexts_to_double", "Plaintexts.toDoubles"),
            entry("documents_add_texts", "Documents.addText"),
            entry("rows_add_(text|double)", "Rows.add"),
            entry("owner_text_label_names", "Owner.textLabels"),
            entry("owner_logistic_label_names", "Owner.logisticLabels"),
            // C reads a list or a record a piece at a time, and Java gets it whole.
            entry("range_bounds", "Range.min"),
            entry("roster_party", "Roster.parties"),
            entry("federation_names", "Federation.organisations"),
            entry("federation_identity", "Federation.identityOf"),
            entry("federation_key", "Federation.keyOf"),
            entry("table_schema_categories", "Column.categories"),
            entry("table_schema_range", "Column.range"),
            entry("frequent_itemsets_(len|items)", "FrequentItemsets.itemsets"),
            entry("frequent_itemsets_levels", "FrequentItemsets.candidates"),
            entry("supports_(len|items|counts)", "Supports.itemsets"),
            entry("rules_(len|get)", "Supports.rules"),
            // C steps through a run because it has no callbacks. Java passes an observer.
            entry("local_network_start", "LocalNetwork.run"),
            entry("local_network_next_event", "LocalNetwork$Observer.notice"),
            entry("local_network_refuse", "LocalNetwork$Observer.review"));

    /** Exports, as patterns, that Java has no use for, and why. */
    private static final Map<String, String> NOT_NEEDED = Map.of(
            "(bytes|strings)_.*", "results are byte arrays and strings",
            "error_code", "each code is a subclass of VeilfitException",
            "(error|rules)_free", "exceptions and lists are on the Java heap",
            "local_network_cancel", "an exception from the observer ends the run");

    @Test
    void everyExportHasAPublicMethod() throws IOException {
        assertEquals(List.of(), exports().stream().filter(export -> !isCovered(export)).toList());
    }

    @Test
    void everyExceptionIsStillAnExport() throws IOException {
        List<String> exports = exports();
        for (var table : List.of(ELSEWHERE, NOT_NEEDED)) {
            for (String pattern : table.keySet()) {
                assertTrue(exports.stream().anyMatch(export -> export.matches(pattern)), pattern);
            }
        }
    }

    @Test
    void anExportWithNoPublicMethodIsNoticed() {
        assertTrue(isCovered("key_share_public_key"));
        for (String export : List.of("roster_shuffle", "ledger_new", "ledger_free", "local_network_run_observed")) {
            assertFalse(isCovered(export), export);
        }
    }

    /** The header's functions, without their prefix. */
    private static List<String> exports() throws IOException {
        String header = Files.readString(Path.of("../../include/veilfit.h"));
        Pattern declaration = Pattern.compile("^\\w.*\\bveilfit_(\\w+)\\(", Pattern.MULTILINE);
        return declaration.matcher(header).results().map(found -> found.group(1)).toList();
    }

    private static boolean isCovered(String export) {
        if (NOT_NEEDED.keySet().stream().anyMatch(export::matches)) {
            return true;
        }
        Optional<String> elsewhere = ELSEWHERE.keySet().stream().filter(export::matches).findAny().map(ELSEWHERE::get);
        if (elsewhere.isPresent()) {
            String[] place = elsewhere.get().split("\\.");
            return hasMethod(place[0], place[1]);
        }
        // Both the type and the verb can have several words.
        for (int cut = export.indexOf('_'); cut >= 0; cut = export.indexOf('_', cut + 1)) {
            String type = camelCase("_" + export.substring(0, cut));
            String verb = export.substring(cut + 1);
            if (verb.equals("free") ? isFreed(type) : hasMethod(type, VERBS.getOrDefault(verb, camelCase(verb)))) {
                return true;
            }
        }
        return false;
    }

    private static String camelCase(String words) {
        return Pattern.compile("_(.)").matcher(words).replaceAll(found -> found.group(1).toUpperCase(Locale.ROOT));
    }

    /** A handle is freed when it is closed or unreachable. */
    private static boolean isFreed(String type) {
        return publicClass(type).filter(Handle.class::isAssignableFrom).isPresent();
    }

    private static boolean hasMethod(String type, String name) {
        return publicClass(type).stream()
                .flatMap(found -> Arrays.stream(found.getMethods()))
                .anyMatch(method -> method.getName().equals(name) && method.getDeclaringClass() != Object.class);
    }

    private static Optional<Class<?>> publicClass(String type) {
        Optional<Class<?>> found = Optional.ofNullable(Class.forName(Handle.class.getModule(), "veilfit." + type));
        return found.filter(each -> Modifier.isPublic(each.getModifiers()));
    }
}
