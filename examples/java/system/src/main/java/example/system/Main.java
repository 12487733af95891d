package example.system;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import veilfit.VeilfitException;

/** One role in one process, as system.sh starts it: a folder, a command and its arguments. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        try {
            List<String> rest = List.of(arguments).subList(2, arguments.length);
            run(new Folder(Path.of(arguments[0])), arguments[1], rest);
        } catch (IOException | VeilfitException | IllegalArgumentException error) {
            System.err.println(error);
            System.exit(1);
        }
    }

    private static void run(Folder folder, String command, List<String> rest) throws IOException, InterruptedException {
        if (List.of("upload", "classify").contains(command) && rest.size() != 2) {
            throw new IllegalArgumentException(command + " takes an owner and a file");
        }
        if (command.equals("withdraw") && rest.size() != 2) {
            throw new IllegalArgumentException("withdraw takes an owner and an upload's id");
        }
        if (command.equals("journal") && rest.size() != 1) {
            throw new IllegalArgumentException("journal takes a lead");
        }
        Client client = new Client(folder);
        switch (command) {
            case "deal" -> Setup.deal(
                    folder, Integer.parseInt(rest.get(0)), Integer.parseInt(rest.get(1)), rest.subList(2, rest.size()));
            case "enrol-server" -> Setup.enrolServer(folder, rest.get(0));
            case "enrol-owner" -> Setup.enrolOwner(folder, rest.get(0));
            case "make-roster" -> Setup.roster(folder, rest.get(0), rest.get(1), rest.subList(2, rest.size()));
            case "schema" -> Setup.schema(folder, Integer.parseInt(rest.get(0)), List.of(rest.get(1).split(",")));
            case "serve" -> serve(folder, rest.get(0));
            case "upload" -> System.out.println(client.upload(rest.get(0), Path.of(rest.get(1))));
            case "withdraw" -> System.out.println(client.withdraw(rest.get(0), rest.get(1)));
            case "list", "train" -> System.out.println(client.ask(Folder.STORE, command));
            case "journal" -> System.out.println(client.ask(rest.get(0), command));
            case "roster" -> System.out.println(folder.roster().toJson());
            case "classify" -> client.classify(rest.get(0), Path.of(rest.get(1))).forEach(System.out::println);
            default -> throw new IllegalArgumentException("there is no command " + command);
        }
    }

    private static void serve(Folder folder, String name) throws IOException, InterruptedException {
        if (name.equals(Folder.STORE)) {
            new StoreServer(folder).serve();
        } else {
            new NodeServer(folder, name).serve();
        }
    }
}
