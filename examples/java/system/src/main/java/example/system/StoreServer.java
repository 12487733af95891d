package example.system;

import static example.system.Folder.STORE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import veilfit.Store;
import veilfit.Task;
import veilfit.TextCorpus;
import veilfit.TextModel;
import veilfit.UploadId;
import veilfit.VeilfitException;

/** The store: it answers owners on its port, and dials a lead for each job. Uploads go on while a job runs. */
final class StoreServer {
    private static final int PATIENCE_MILLISECONDS = 60_000;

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
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (ServerSocket listener = folder.listen(STORE)) {
            while (true) {
                Socket socket = listener.accept();
                threads.execute(() -> converse(socket));
            }
        }
    }

    private void converse(Socket socket) {
        try (socket) {
            socket.setSoTimeout(PATIENCE_MILLISECONDS);
            Connection connection = new Connection(socket);
            String status = "ok";
            byte[] reply;
            try {
                reply = answer(connection.readWord(), connection.read(Connection.MAX_BODY));
            } catch (IOException | VeilfitException error) {
                status = "error";
                reply = text(error instanceof VeilfitException ? error.getMessage() : error.toString());
            }
            connection.writeWord(status);
            connection.write(reply);
        } catch (IOException | InterruptedException error) {
            System.err.println("an owner got no reply: " + error);
        }
    }

    private byte[] answer(String verb, byte[] body) throws IOException, InterruptedException {
        return switch (verb) {
            case "upload" -> text("stored " + describe(archive.add(body)));
            case "list" -> text(list());
            case "train" -> text("trained on " + train() + " uploads");
            case "classify" -> classify(body);
            default -> throw new IOException("the verbs are upload, list, train and classify");
        };
    }

    private String list() {
        try (TextCorpus corpus = archive.snapshot()) {
            return corpus.uploads().stream().map(StoreServer::describe).collect(joining("\n"));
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
        return run(store.classifyText(model, query));
    }

    private <T> T run(Task<T> task) throws IOException, InterruptedException {
        transport.forgetDepartures();
        return task.run(transport, TcpTransport::log);
    }

    private static String describe(UploadId upload) {
        return upload.owner() + "/" + upload.id();
    }

    private static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }
}
