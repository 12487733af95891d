package example.system;

import static example.system.Folder.PUBLIC;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import veilfit.Identity;
import veilfit.KeyShare;
import veilfit.OwnerPublicKey;
import veilfit.OwnerSecretKey;
import veilfit.PublicIdentity;
import veilfit.Role;
import veilfit.Roster;
import veilfit.SecretKey;
import veilfit.TextFeatures;
import veilfit.TextSchema;

/** What happens once, before any server starts. Each step is another party's. */
public final class Setup {
    private static final int MAX_UPLOADS = 1000;
    private static final int MAX_COUNT = 1_000_000;

    private Setup() {}

    /** The dealer gives each server its share, and keeps nothing. */
    public static void deal(Folder folder, int bits, int threshold, List<String> servers) throws IOException {
        try (SecretKey secret = SecretKey.generate(bits)) {
            folder.write(PUBLIC, "key", secret.publicKey().toBytes());
            for (KeyShare share : secret.split(threshold, servers.size())) {
                try (share) {
                    folder.write(servers.get(share.index() - 1), "share", share.toBytes());
                }
            }
        }
    }

    /** A server makes its own identity, and publishes the public half. */
    public static void enrolServer(Folder folder, String name) throws IOException {
        try (Identity identity = Identity.generate()) {
            folder.write(name, "identity", identity.toBytes());
            folder.write(PUBLIC, name + ".identity", identity.publicIdentity().toBytes());
        }
    }

    /** An owner does the same, and also makes the key that its labels come back under. */
    public static void enrolOwner(Folder folder, String name) throws IOException {
        enrolServer(folder, name);
        try (OwnerSecretKey secret = OwnerSecretKey.generate(folder.key())) {
            folder.write(name, "owner-key", secret.toBytes());
            folder.write(PUBLIC, name + ".owner-key", secret.publicKey().toBytes());
        }
    }

    /** Lists the parties, their purpose and their rules. One with an owner's key is an owner. */
    public static void roster(Folder folder, String purpose, String rules, List<String> names) throws IOException {
        Roster roster = Roster.create(folder.key());
        roster.setName(purpose);
        roster.setRules(rules);
        for (String name : names) {
            PublicIdentity identity = PublicIdentity.fromBytes(folder.read(PUBLIC, name + ".identity"));
            if (Files.exists(folder.path(PUBLIC, name + ".owner-key"))) {
                roster.addOwner(name, identity, OwnerPublicKey.fromBytes(folder.read(PUBLIC, name + ".owner-key")));
            } else {
                roster.addServer(name, role(name), identity);
            }
        }
        folder.write(PUBLIC, "roster", roster.toBytes());
    }

    /** A server's name says what it is. */
    static Role role(String server) {
        return server.equals(Folder.STORE) ? Role.STORE : server.startsWith("lead") ? Role.LEAD : Role.NODE;
    }

    public static void schema(Folder folder, int buckets, List<String> classes) throws IOException {
        TextSchema schema = TextSchema.create(classes, TextFeatures.hashed(buckets), MAX_UPLOADS, MAX_COUNT);
        folder.write(PUBLIC, "schema", schema.toBytes());
    }
}
