//! Identities, rosters and their rules.

use veilfit::{Identity, OwnerPublicKey, PublicIdentity, PublicKey, Role, Roster, Rules};

handles!(Identity, PublicIdentity);
handles!(mut Roster);
record!(Party as "Roster$Party", |it| it.name, it.role as usize, it.identity);

struct Party {
    name: String,
    role: Role,
    identity: PublicIdentity,
}

impl Party {
    fn of((name, role, identity): (&str, Role, &PublicIdentity)) -> Self {
        Self { name: name.into(), role, identity: identity.clone() }
    }
}

/// In the order of the Java enum.
const ROLES: [Role; 4] = [Role::Store, Role::Lead, Role::Node, Role::Owner];

natives! {
    Identity {
        static generate() -> Identity = Identity::generate()?;
        static fromBytes(bytes: Secret<u8>) -> Identity = Identity::from_bytes(&bytes)?;
        fn publicIdentity(this: Ref<Identity>) -> PublicIdentity = this.public();
        fn toBytes(this: Ref<Identity>) -> Secret<u8> = this.to_bytes();
    }
    PublicIdentity {
        static fromBytes(bytes: Vec<u8>) -> PublicIdentity = PublicIdentity::from_bytes(&bytes)?;
        fn fingerprint(this: Ref<PublicIdentity>) -> String = this.fingerprint();
        fn toBytes(this: Ref<PublicIdentity>) -> Vec<u8> = this.to_bytes();
        fn sameAs(this: Ref<PublicIdentity>; other: Ref<PublicIdentity>) -> bool = *this == *other;
        fn hashCode(this: Ref<PublicIdentity>) -> i32 = hash_code(&*this);
    }
    Roster {
        static create(key: Ref<PublicKey>) -> Roster = Roster::new(&key);
        static fromBytes(bytes: Vec<u8>) -> Roster = Roster::from_bytes(&bytes)?;
        static unrestrictedRules() -> String = Rules::unrestricted().to_json();
        fn copy(this: Mut<Roster>) -> Roster = this.lock()?.clone();
        fn addServer(this: Mut<Roster>; name: String, role: usize, identity: Ref<PublicIdentity>) =
            this.lock()?.add_server(&name, ROLES[role], &identity)?;
        fn addOwner(this: Mut<Roster>; name: String, identity: Ref<PublicIdentity>, key: Ref<OwnerPublicKey>) =
            this.lock()?.add_owner(&name, &identity, &key)?;
        fn revokeOwner(this: Mut<Roster>; name: String) = this.lock()?.revoke_owner(&name)?;
        fn name(this: Mut<Roster>) -> String = this.lock()?.name().into();
        fn setName(this: Mut<Roster>; name: String) = this.lock()?.set_name(&name)?;
        fn rules(this: Mut<Roster>) -> String = this.lock()?.rules().to_json();
        fn setRules(this: Mut<Roster>; json: String) = this.lock()?.set_rules(&Rules::from_json(&json)?)?;
        fn partyArray(this: Mut<Roster>) -> Vec<Party> = this.lock()?.parties().map(Party::of).collect();
        fn fingerprint(this: Mut<Roster>) -> String = this.lock()?.fingerprint();
        fn toJson(this: Mut<Roster>) -> String = this.lock()?.to_json();
        fn toBytes(this: Mut<Roster>) -> Vec<u8> = this.lock()?.to_bytes();
        fn sameAs(this: Mut<Roster>; other: Mut<Roster>) -> bool = {
            // One lock at a time: the two may be the same roster.
            let other = other.lock()?.clone();
            *this.lock()? == other
        };
        fn hashCode(this: Mut<Roster>) -> i32 =
            hash_code(this.lock()?.parties().map(|(_, _, identity)| identity).collect::<Vec<_>>());
    }
}
