package example.system;

import static example.system.Folder.STORE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Function;
import veilfit.Roster;
import veilfit.TextCorpus;
import veilfit.UploadId;

/** The store's corpus. Each upload or withdrawal is a file of its own, so that a change does not rewrite the rest. */
final class Archive {
    private static final String UPLOAD = ".upload";
    private static final String WITHDRAWAL = ".withdrawal";

    private final Folder folder;
    private final Roster roster;
    private TextCorpus corpus;

    /** Starts from the file "corpus", if uploads were gathered elsewhere, and goes on with what came here. */
    Archive(Folder folder) throws IOException {
        this.folder = folder;
        roster = folder.roster();
        corpus = Files.exists(folder.path(STORE, "corpus"))
                ? TextCorpus.fromBytes(folder.key(), folder.read(STORE, "corpus"))
                : TextCorpus.create(folder.key(), folder.schema());
        // A crash may have left the file of a withdrawn upload.
        Path files = folder.root().resolve(STORE);
        Folder.readEach(files, WITHDRAWAL, withdrawal -> erase(corpus.applyWithdrawal(roster, withdrawal)));
        Folder.readEach(files, UPLOAD, upload -> corpus.add(roster, upload));
    }

    synchronized UploadId add(byte[] upload) throws IOException {
        return keep(upload, UPLOAD, next -> next.add(roster, upload));
    }

    synchronized UploadId withdraw(byte[] withdrawal) throws IOException {
        UploadId id = keep(withdrawal, WITHDRAWAL, next -> next.applyWithdrawal(roster, withdrawal));
        erase(id);
        return id;
    }

    synchronized TextCorpus snapshot() {
        return corpus.copy();
    }

    /** An owner's message counts only once it has passed every check and is on the disk. */
    private UploadId keep(byte[] message, String suffix, Function<TextCorpus, UploadId> change) throws IOException {
        try (TextCorpus next = corpus.copy()) {
            UploadId id = change.apply(next);
            folder.write(STORE, fileName(id) + suffix, message);
            corpus.close();
            corpus = next.copy();
            return id;
        }
    }

    private void erase(UploadId id) throws IOException {
        Files.deleteIfExists(folder.path(STORE, fileName(id) + UPLOAD));
    }

    /** An owner chooses its ids, so they are not fit to be file names. */
    private static String fileName(UploadId id) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest((id.owner() + "\n" + id.id()).getBytes(UTF_8));
            return HexFormat.of().formatHex(digest);
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
