package veilfit;

import static org.junit.jupiter.api.Assertions.*;
import static veilfit.Support.*;

import java.util.List;
import org.junit.jupiter.api.Test;
import veilfit.Roster.Party;
import veilfit.VeilfitException.InvalidArgument;

class RosterTest {
    private final Roster roster = Roster.create(KEY);

    @Test
    void rulesGoInAndOutAsJson() {
        String defaults = roster.rules();
        assertTrue(defaults.contains("\"min_owners\":2") && !defaults.contains("compare_openly"), defaults);

        roster.setRules("""
                {"jobs": ["ln"], "ask": ["Zoë 🙂"], "max_runs": 7}""");
        String expected = """
                {"jobs":["ln"],"upload":null,"ask":["Zoë 🙂"],"receive":null,"min_owners":2,"min_rows":10,\
                "min_count":3,"max_runs":7,"max_queries":null,"unproved_inputs":false}""";
        assertEquals(expected, Roster.fromBytes(roster.toBytes()).rules());
        refused(InvalidArgument.class, "max_run", () -> roster.setRules("{\"max_run\": 1}"));
        assertEquals(expected, roster.rules());

        roster.setRules(defaults);
        assertEquals(Roster.create(KEY), roster);
    }

    @Test
    void theListingHasEveryPartyAndFingerprint() {
        List<Party> parties = List.of(party("s", Role.STORE), party("n", Role.NODE), party("l", Role.LEAD));
        parties.forEach(party -> roster.addServer(party.name(), party.role(), party.identity()));
        assertEquals(parties, roster.parties());
        Party ann = party("ann", Role.OWNER);
        roster.addOwner(ann.name(), ann.identity(), OwnerSecretKey.generate(KEY).publicKey());
        assertEquals(ann, roster.parties().getLast());

        roster.setName("trial 🙂");
        assertEquals("trial 🙂", roster.name());
        String listing = roster.toJson();
        for (String part : List.of("trial 🙂", roster.fingerprint(), ann.identity().fingerprint(), "min_owners")) {
            assertTrue(listing.contains(part), listing);
        }
        assertNotEquals(ann.identity().fingerprint(), parties.getFirst().identity().fingerprint());
    }

    @Test
    void theFingerprintChangesWithTheNameOrARule() {
        Roster renamed = roster.copy();
        renamed.setName("trial");
        Roster loosened = roster.copy();
        loosened.setRules("{\"min_rows\": 9}");
        for (Roster other : List.of(renamed, loosened)) {
            assertNotEquals(roster.fingerprint(), other.fingerprint());
            assertNotEquals(roster, other);
            assertEquals(other.fingerprint(), Roster.fromBytes(other.toBytes()).fingerprint());
        }
    }

    @Test
    void whatFormat1SavedEqualsTheSameMadeAfresh() {
        PublicIdentity oldIdentity = PublicIdentity.fromBytes(fixture("v1/ann.public-identity"));
        PublicIdentity newIdentity = Identity.fromBytes(fixture("v1/ann.identity")).publicIdentity();
        assertSameValue(oldIdentity, newIdentity);
        assertNotEquals(oldIdentity, Identity.generate().publicIdentity());

        OwnerPublicKey oldKey = OwnerPublicKey.fromBytes(fixture("v1/ann.owner-public-key"));
        OwnerPublicKey newKey = OwnerSecretKey.fromBytes(fixture("v1/ann.owner-secret-key")).publicKey();
        assertSameValue(oldKey, newKey);
        assertNotEquals(oldKey, OwnerSecretKey.generate(oldKey.key()).publicKey());

        Roster oldRoster = Roster.create(oldKey.key());
        oldRoster.addOwner("ann", oldIdentity, oldKey);
        Roster newRoster = Roster.create(newKey.key());
        newRoster.addOwner("ann", newIdentity, newKey);
        assertSameValue(oldRoster, newRoster);
    }

    private static void assertSameValue(Object first, Object second) {
        assertEquals(first, second);
        assertEquals(first.hashCode(), second.hashCode());
    }

    private static Party party(String name, Role role) {
        return new Party(name, role, Identity.generate().publicIdentity());
    }
}
