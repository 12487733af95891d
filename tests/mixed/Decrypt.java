import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import veilfit.Ciphertexts;
import veilfit.OwnerSecretKey;

/** Decrypt OWNER-SECRET-KEY: prints the number that is encrypted on standard input. */
final class Decrypt {
    public static void main(String[] arguments) throws IOException {
        OwnerSecretKey secret = OwnerSecretKey.fromBytes(Files.readAllBytes(Path.of(arguments[0])));
        Ciphertexts encrypted = Ciphertexts.fromBytes(secret.publicKey().key(), System.in.readAllBytes());
        System.out.println(secret.decrypt(encrypted).toLongs()[0]);
    }
}
