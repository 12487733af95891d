package example.system;

import static example.system.Folder.STORE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import veilfit.Documents;
import veilfit.Owner;
import veilfit.Role;
import veilfit.Roster;
import veilfit.TextSchema;

/** An owner's side. It talks to the store, and to the leads when it withdraws an upload. */
public record Client(Folder folder) {
    /** Counts, encrypts and signs lines that are each a label, a tab and a text. */
    public static byte[] encrypt(Owner owner, TextSchema schema, String id, List<String> lines) {
        List<String> labels = lines.stream().map(line -> line.split("\t", 2)[0]).toList();
        try (Documents documents = documents(schema, lines)) {
            return owner.textUpload(schema, id, documents, labels);
        }
    }

    /** Each line's text, which is what follows its first tab if it has one. */
    public static Documents documents(TextSchema schema, List<String> lines) {
        List<String> texts = lines.stream().map(line -> line.substring(line.indexOf('\t') + 1)).toList();
        return Documents.of(schema.features(), texts);
    }

    String upload(String name, Path file) throws IOException {
        try (Owner owner = folder.owner(name)) {
            byte[] upload = encrypt(owner, folder.schema(), file.getFileName().toString(), Files.readAllLines(file));
            return new String(request(STORE, "upload", upload), UTF_8);
        }
    }

    /**
     * Tells every lead and the store, even if some cannot be reached. A lead that has the withdrawal refuses the upload
     * whatever the store does, but the store may turn to any lead. So it succeeds only once all have it.
     */
    String withdraw(String name, String id) throws IOException {
        List<String> failures = new ArrayList<>();
        Map<String, byte[]> replies = new HashMap<>();
        try (Owner owner = folder.owner(name); Roster roster = folder.roster()) {
            byte[] withdrawal = owner.withdrawal(id);
            for (Roster.Party party : roster.parties()) {
                try {
                    if (party.role() == Role.LEAD || party.role() == Role.STORE) {
                        replies.put(party.name(), request(party.name(), "withdraw", withdrawal));
                    }
                } catch (IOException error) {
                    failures.add(party.name() + " (" + error + ")");
                }
            }
        }
        if (!failures.isEmpty()) {
            throw new IOException("withdraw again, since these may not have it: " + String.join(", ", failures));
        }
        return new String(replies.get(STORE), UTF_8);
    }

    List<String> classify(String name, Path file) throws IOException {
        TextSchema schema = folder.schema();
        try (Owner owner = folder.owner(name); Documents documents = documents(schema, Files.readAllLines(file))) {
            byte[] query = owner.textQuery(schema, documents);
            return owner.textLabels(schema, query, request(STORE, "classify", query));
        }
    }

    /** A request with no body, whose reply is text. */
    String ask(String server, String verb) throws IOException {
        return new String(request(server, verb, new byte[0]), UTF_8);
    }

    private byte[] request(String server, String verb, byte[] body) throws IOException {
        try (Connection connection = new Connection(folder.dial(Desk.portOf(server)))) {
            connection.writeWord(verb);
            connection.write(body);
            String status = connection.readWord();
            byte[] reply = connection.read(Connection.MAX_BODY);
            if (!status.equals("ok")) {
                throw new IOException(server + " says: " + new String(reply, UTF_8));
            }
            return reply;
        }
    }
}
