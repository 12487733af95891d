package example.system;

import static example.system.Desk.describe;
import static example.system.Desk.text;
import static example.system.Folder.STORE;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import veilfit.Store;
import veilfit.Task;
import veilfit.TextCorpus;
import veilfit.TextModel;
import veilfit.UploadId;

/** The store: it answers owners on its port, and dials a lead for each job. Uploads go on while a job runs. */
final class StoreServer {
    private final Folder folder;
    private final Archive archive;
    private final Store store;
    private final TcpTransport transport;
    private TextModel model;

    StoreServer(Folder folder) throws IOException {
        this.folder = folder;
        archive = new Archive(folder);
        store = folder.store();
        transport = new TcpTransport(folder, STORE);
        if (Files.exists(folder.path(STORE, "model"))) {
            model = TextModel.fromBytes(folder.key(), folder.read(STORE, "model"));
        }
    }

    void serve() throws IOException {
        new Desk(this::answer).serve(folder.listen(Desk.portOf(STORE)));
    }

    private byte[] answer(String verb, byte[] body) throws IOException, InterruptedException {
        return switch (verb) {
            case "upload" -> text("stored " + describe(archive.add(body)));
            case "withdraw" -> text(withdraw(body));
            case "list" -> text(list());
            case "train" -> text("trained on " + train() + " uploads");
            case "classify" -> classify(body);
            default -> throw new IOException("the verbs are upload, withdraw, list, train and classify");
        };
    }

    /** A withdrawal holds for any id, so an owner that has mistyped one must be told. */
    private String withdraw(byte[] withdrawal) throws IOException {
        try (TextCorpus before = archive.snapshot()) {
            UploadId upload = archive.withdraw(withdrawal);
            boolean wasHere = before.uploads().contains(upload);
            return (wasHere ? "withdrew " : "the store has no upload ") + describe(upload);
        }
    }

    private String list() {
        try (TextCorpus corpus = archive.snapshot()) {
            return corpus.uploads().stream().map(Desk::describe).collect(joining("\n"));
        }
    }

    private synchronized int train() throws IOException, InterruptedException {
        try (TextCorpus corpus = archive.snapshot()) {
            TextModel trained = run(store.trainText(corpus));
            folder.write(STORE, "model", trained.toBytes());
            if (model != null) {
                model.close();
            }
            model = trained;
            return corpus.uploads().size();
        }
    }

    private synchronized byte[] classify(byte[] query) throws IOException, InterruptedException {
        if (model == null) {
            throw new IOException("no model has been trained yet");
        }
        System.err.println("a query by " + store.asker(query));
        return run(store.classifyText(model, query));
    }

    private <T> T run(Task<T> task) throws IOException, InterruptedException {
        transport.forgetDepartures();
        return task.run(transport, TcpTransport::log);
    }
}
