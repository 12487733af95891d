package example.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import veilfit.Documents;
import veilfit.Owner;
import veilfit.TextSchema;

/** An owner's side. It talks to the store only. */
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
            return new String(request("upload", upload), UTF_8);
        }
    }

    List<String> classify(String name, Path file) throws IOException {
        TextSchema schema = folder.schema();
        try (Owner owner = folder.owner(name); Documents documents = documents(schema, Files.readAllLines(file))) {
            byte[] query = owner.textQuery(schema, documents);
            return owner.textLabels(schema, query, request("classify", query));
        }
    }

    /** A request with no body, whose reply is text. */
    String ask(String verb) throws IOException {
        return new String(request(verb, new byte[0]), UTF_8);
    }

    private byte[] request(String verb, byte[] body) throws IOException {
        try (Connection connection = new Connection(folder.dial(Folder.STORE))) {
            connection.writeWord(verb);
            connection.write(body);
            String status = connection.readWord();
            byte[] reply = connection.read(Connection.MAX_BODY);
            if (!status.equals("ok")) {
                throw new IOException("the store says: " + new String(reply, UTF_8));
            }
            return reply;
        }
    }
}
