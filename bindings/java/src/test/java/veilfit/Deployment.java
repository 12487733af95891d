package veilfit;

import static veilfit.Support.KEY;
import static veilfit.Support.SECRET;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A store, nodes and two owners, all loaded from their saved bytes. */
final class Deployment {
    /** Modified UTF-8 would spell the last character differently. */
    static final String OWNER = "Zoë 张 🙂";

    final Roster roster = Roster.create(KEY);
    final Store store;
    final Map<String, Node> nodes = new LinkedHashMap<>();
    final Owner owner;
    final Owner bob;

    /** With rules that forbid nothing. */
    Deployment(int threshold, String... plainNodes) {
        this(Roster.unrestrictedRules(), threshold, plainNodes);
    }

    /** The servers are "store", "lead" and the plain nodes named here. */
    Deployment(String rules, int threshold, String... plainNodes) {
        roster.setRules(rules);
        List<KeyShare> shares = SECRET.split(threshold, 2 + plainNodes.length).stream()
                .map(share -> KeyShare.fromBytes(share.toBytes()))
                .toList();
        Identity storeIdentity = enrol("store", Role.STORE);
        Map<String, Identity> identities = new LinkedHashMap<>(Map.of("lead", enrol("lead", Role.LEAD)));
        for (String name : plainNodes) {
            identities.put(name, enrol(name, Role.NODE));
        }
        owner = enrolOwner(OWNER);
        bob = enrolOwner("bob");

        Roster loaded = Roster.fromBytes(roster.toBytes());
        store = Store.create(storeIdentity, shares.get(0), loaded);
        identities.forEach((name, own) -> nodes.put(name, Node.create(own, shares.get(1 + nodes.size()), loaded)));
    }

    private Owner enrolOwner(String name) {
        Identity identity = Identity.generate();
        OwnerSecretKey key = OwnerSecretKey.generate(KEY);
        roster.addOwner(name, identity.publicIdentity(), key.publicKey());
        return Owner.create(identity, OwnerSecretKey.fromBytes(key.toBytes()), Roster.fromBytes(roster.toBytes()));
    }

    private Identity enrol(String name, Role role) {
        Identity identity = Identity.generate();
        roster.addServer(name, role, PublicIdentity.fromBytes(identity.publicIdentity().toBytes()));
        return Identity.fromBytes(identity.toBytes());
    }

    LocalNetwork network() {
        LocalNetwork network = LocalNetwork.create();
        nodes.forEach((name, node) -> network.addServer(name, node.serve()));
        return network;
    }
}
