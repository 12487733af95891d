package example.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;

/** Frames over TCP: a length in four bytes, big-endian, and then that many bytes. */
final class Connection implements AutoCloseable {
    static final int MAX_BODY = 1 << 28;
    private static final int MAX_WORD = 255;

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    Connection(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    void write(byte[] frame) throws IOException {
        out.writeInt(frame.length);
        out.write(frame);
        out.flush();
    }

    void writeWord(String word) throws IOException {
        write(word.getBytes(UTF_8));
    }

    byte[] read(int limit) throws IOException {
        long length = Integer.toUnsignedLong(in.readInt());
        if (length > limit) {
            throw new IOException("a frame of " + length + " bytes is over the limit of " + limit);
        }
        byte[] frame = in.readNBytes((int) length);
        if (frame.length < length) {
            throw new EOFException("the connection ended inside a frame");
        }
        return frame;
    }

    String readWord() throws IOException {
        return new String(read(MAX_WORD), UTF_8);
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException error) {
            System.err.println("closing a connection: " + error);
        }
    }
}
