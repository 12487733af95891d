package example.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import veilfit.UploadId;
import veilfit.VeilfitException;

/** Where the store or a lead answers owners: one request on each connection. */
final class Desk {
    private static final int PATIENCE_MILLISECONDS = 60_000;

    /** Gives the result of a request. It is called on several threads at once. */
    interface Handler {
        byte[] answer(String verb, byte[] body) throws IOException, InterruptedException;
    }

    private final Handler handler;

    Desk(Handler handler) {
        this.handler = handler;
    }

    /** The name of a server's port for owners. A lead has another for servers, but nobody else dials the store. */
    static String portOf(String server) {
        return server.equals(Folder.STORE) ? server : server + ".desk";
    }

    void serve(ServerSocket listener) throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try (listener) {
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
                reply = handler.answer(connection.readWord(), connection.read(Connection.MAX_BODY));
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

    static String describe(UploadId upload) {
        return upload.owner() + "/" + upload.id();
    }

    static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }
}
