import veilfit.Ciphertexts;
import veilfit.OwnerSecretKey;

/** Decrypt OWNER-SECRET-KEY: prints the number that is encrypted on standard input. */
void main(String[] arguments) throws IOException {
    OwnerSecretKey secret = OwnerSecretKey.fromBytes(Files.readAllBytes(Path.of(arguments[0])));
    Ciphertexts encrypted = Ciphertexts.fromBytes(secret.publicKey().key(), System.in.readAllBytes());
    IO.println(secret.decrypt(encrypted).toLongs()[0]);
}
