package example.system;

import static example.system.Desk.describe;
import static example.system.Desk.text;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.Optional;
import java.util.concurrent.Executors;
import veilfit.Journal;
import veilfit.Node;
import veilfit.Role;
import veilfit.Roster;
import veilfit.UploadId;

/** A lead or a plain node. Only a lead is asked for jobs and given withdrawals, and it keeps both in its journal. */
final class NodeServer {
    private final Folder folder;
    private final String name;
    private final Roster roster;
    private final Node node;
    private final Journal journal;

    NodeServer(Folder folder, String name) throws IOException {
        this.folder = folder;
        this.name = name;
        roster = folder.roster();
        node = folder.node(name);
        journal = Files.exists(folder.path(name, "journal"))
                ? Journal.fromBytes(folder.key(), folder.read(name, "journal"))
                : Journal.create(folder.key());
        node.setJournal(journal);
    }

    void serve() throws IOException, InterruptedException {
        if (Setup.role(name) == Role.LEAD) {
            ServerSocket listener = folder.listen(Desk.portOf(name));
            Executors.newSingleThreadExecutor().submit(() -> {
                new Desk(this::answer).serve(listener);
                return null;
            });
        }
        TcpTransport transport = new TcpTransport(folder, name);
        var serving = node.serve();
        transport.listen();
        serving.run(transport, TcpTransport::log, this::review);
    }

    /** A job runs only once it is counted on the disk. If that fails, the lead stops. */
    private Optional<String> review(String description) throws IOException {
        System.err.println("job: " + description);
        save();
        return Optional.empty();
    }

    private byte[] answer(String verb, byte[] body) throws IOException {
        return switch (verb) {
            case "withdraw" -> text("withdrew " + describe(withdraw(body)));
            case "journal" -> text(journal.toJson());
            default -> throw new IOException("the verbs are withdraw and journal");
        };
    }

    private UploadId withdraw(byte[] withdrawal) throws IOException {
        UploadId upload = journal.withdraw(roster, withdrawal);
        save();
        return upload;
    }

    /** One at a time, so that an older state never replaces a newer one. */
    private synchronized void save() throws IOException {
        folder.write(name, "journal", journal.toBytes());
    }
}
