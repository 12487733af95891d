package example.system;

import static example.system.Folder.STORE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import veilfit.Roster;
import veilfit.TextCorpus;
import veilfit.UploadId;
import veilfit.VeilfitException;

/** The store's uploads: each in a file of its own, and their sum in memory. */
final class Archive {
    private final Folder folder;
    private final Roster roster;
    private TextCorpus corpus;

    /** Starts from the file "corpus", if uploads were summed elsewhere, and adds those that came here. */
    Archive(Folder folder) throws IOException {
        this.folder = folder;
        roster = folder.roster();
        corpus = Files.exists(folder.path(STORE, "corpus"))
                ? TextCorpus.fromBytes(folder.key(), folder.read(STORE, "corpus"))
                : TextCorpus.create(folder.key(), folder.schema());
        try (var files = Files.newDirectoryStream(folder.root().resolve(STORE), "*.upload")) {
            for (Path file : files) {
                try {
                    corpus.add(roster, Files.readAllBytes(file));
                } catch (VeilfitException cause) {
                    throw new IOException(file + ": " + cause.getMessage(), cause);
                }
            }
        }
    }

    /** An upload counts only once it has passed every check and is on the disk. */
    synchronized UploadId add(byte[] upload) throws IOException {
        try (TextCorpus next = corpus.copy()) {
            UploadId id = next.add(roster, upload);
            folder.write(STORE, fileName(id), upload);
            corpus.close();
            corpus = next.copy();
            return id;
        }
    }

    synchronized TextCorpus snapshot() {
        return corpus.copy();
    }

    /** An owner chooses its ids, so they are not fit to be file names. */
    private static String fileName(UploadId id) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest((id.owner() + "\n" + id.id()).getBytes(UTF_8));
            return HexFormat.of().formatHex(digest) + ".upload";
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
