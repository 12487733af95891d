package example.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import veilfit.Identity;
import veilfit.KeyShare;
import veilfit.Node;
import veilfit.Owner;
import veilfit.OwnerSecretKey;
import veilfit.PublicKey;
import veilfit.Roster;
import veilfit.Store;
import veilfit.TextSchema;
import veilfit.VeilfitException;

/** A deployment's files. Each party reads "public" and the folder with its own name, and no other. */
public record Folder(Path root) {
    public static final String PUBLIC = "public";
    public static final String STORE = "store";

    public Path path(String party, String file) {
        return root.resolve(party).resolve(file);
    }

    public byte[] read(String party, String file) throws IOException {
        return Files.readAllBytes(path(party, file));
    }

    /** Takes the bytes of a file. */
    public interface Reader {
        void take(byte[] bytes) throws IOException;
    }

    /** Reads each file in {@code directory} with this suffix. If the library refuses one, the error names it. */
    public static void readEach(Path directory, String suffix, Reader reader) throws IOException {
        try (var files = Files.newDirectoryStream(directory, "*" + suffix)) {
            for (Path file : files) {
                try {
                    reader.take(Files.readAllBytes(file));
                } catch (VeilfitException cause) {
                    throw new IOException(file + ": " + cause.getMessage(), cause);
                }
            }
        }
    }

    public void write(String party, String file, byte[] bytes) throws IOException {
        write(path(party, file), bytes);
    }

    /** After a crash the file is as it was or whole. Once this returns it is on the disk, readable by its user only. */
    public static void write(Path file, byte[] bytes) throws IOException {
        Path folder = Files.createDirectories(file.toAbsolutePath().getParent());
        Path draft = Files.createTempFile(folder, ".", ".draft");
        try {
            Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }

    public PublicKey key() throws IOException {
        return PublicKey.fromBytes(read(PUBLIC, "key"));
    }

    public Roster roster() throws IOException {
        return Roster.fromBytes(read(PUBLIC, "roster"));
    }

    public TextSchema schema() throws IOException {
        return TextSchema.fromBytes(read(PUBLIC, "schema"));
    }

    public Store store() throws IOException {
        try (Identity identity = identity(STORE); KeyShare share = share(STORE); Roster roster = roster()) {
            return Store.create(identity, share, roster);
        }
    }

    public Node node(String name) throws IOException {
        try (Identity identity = identity(name); KeyShare share = share(name); Roster roster = roster()) {
            return Node.create(identity, share, roster);
        }
    }

    public Owner owner(String name) throws IOException {
        try (Identity identity = identity(name);
                OwnerSecretKey key = OwnerSecretKey.fromBytes(read(name, "owner-key"));
                Roster roster = roster()) {
            return Owner.create(identity, key, roster);
        }
    }

    private Identity identity(String name) throws IOException {
        return Identity.fromBytes(read(name, "identity"));
    }

    private KeyShare share(String name) throws IOException {
        return KeyShare.fromBytes(read(name, "share"));
    }

    /** Listens on a free port of the loopback interface, and publishes it. */
    ServerSocket listen(String name) throws IOException {
        ServerSocket listener = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
        write(PUBLIC, name + ".port", Integer.toString(listener.getLocalPort()).getBytes(UTF_8));
        return listener;
    }

    Socket dial(String name) throws IOException {
        return new Socket("127.0.0.1", Integer.parseInt(Files.readString(path(PUBLIC, name + ".port")).strip()));
    }
}
