package veilfit;

import static veilfit.Support.KEY;
import static veilfit.Support.SECRET;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A store, nodes and one owner, all loaded from their saved bytes. */
final class Deployment {
    /** Modified UTF-8 would spell the last character differently. */
    static final String OWNER = "Zoë 张 🙂";

    final Roster roster = Roster.create(KEY);
    final Store store;
    final Map<String, Node> nodes = new LinkedHashMap<>();
    final Owner owner;

    /** The servers are "store", "lead" and the plain nodes named here. */
    Deployment(int threshold, String... plainNodes) {
        List<KeyShare> shares = SECRET.split(threshold, 2 + plainNodes.length).stream()
                .map(share -> KeyShare.fromBytes(share.toBytes()))
                .toList();
        Identity storeIdentity = enrol("store", Role.STORE);
        Map<String, Identity> identities = new LinkedHashMap<>(Map.of("lead", enrol("lead", Role.LEAD)));
        for (String name : plainNodes) {
            identities.put(name, enrol(name, Role.NODE));
        }
        Identity ownerIdentity = Identity.generate();
        OwnerSecretKey ownerKey = OwnerSecretKey.generate(KEY);
        roster.addOwner(OWNER, ownerIdentity.publicIdentity(), ownerKey.publicKey());

        Roster loaded = Roster.fromBytes(roster.toBytes());
        store = Store.create(storeIdentity, shares.get(0), loaded);
        identities.forEach((name, own) -> nodes.put(name, Node.create(own, shares.get(1 + nodes.size()), loaded)));
        owner = Owner.create(ownerIdentity, OwnerSecretKey.fromBytes(ownerKey.toBytes()), loaded);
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
