//! Identities and rosters.

use veilfit::{Identity, OwnerPublicKey, PublicIdentity, PublicKey, Role, Roster};

handles!(Identity, PublicIdentity);
handles!(mut Roster);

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
        fn toBytes(this: Ref<PublicIdentity>) -> Vec<u8> = this.to_bytes();
    }
    Roster {
        static create(key: Ref<PublicKey>) -> Roster = Roster::new(&key);
        static fromBytes(bytes: Vec<u8>) -> Roster = Roster::from_bytes(&bytes)?;
        fn copy(this: Mut<Roster>) -> Roster = this.lock()?.clone();
        fn addServer(this: Mut<Roster>; name: String, role: usize, identity: Ref<PublicIdentity>) =
            this.lock()?.add_server(&name, ROLES[role], &identity)?;
        fn addOwner(this: Mut<Roster>; name: String, identity: Ref<PublicIdentity>, key: Ref<OwnerPublicKey>) =
            this.lock()?.add_owner(&name, &identity, &key)?;
        fn revokeOwner(this: Mut<Roster>; name: String) = this.lock()?.revoke_owner(&name)?;
        fn toBytes(this: Mut<Roster>) -> Vec<u8> = this.lock()?.to_bytes();
    }
}
