//! The store, the nodes and their journals, the owners, and the protocols on plain vectors.

use std::convert::Infallible;

use veilfit::*;

handles!(Store, Node, Journal, Owner);
record!(Logarithms as "Logarithms", |it| it.values, it.was_positive);

natives! {
    Store {
        static create(identity: Ref<Identity>, share: Ref<KeyShare>, roster: Mut<Roster>) -> Store =
            Store::new(&identity, &share, &*roster.lock()?)?;
        fn setRoster(this: Ref<Store>; roster: Mut<Roster>) = this.set_roster(&*roster.lock()?)?;
        fn asker(this: Ref<Store>; query: Vec<u8>) -> String = this.asker(&query)?;
        fn multiply(this: Ref<Store>; x: Ref<Ciphertexts>, y: Ref<Ciphertexts>) -> Task<Ciphertexts> =
            this.multiply(&x, &y)?;
        fn compare(this: Ref<Store>; x: Ref<Ciphertexts>, y: Ref<Ciphertexts>) -> Task<Ciphertexts> =
            this.compare(&x, &y)?;
        fn compareOpenly(this: Ref<Store>; x: Ref<Ciphertexts>, y: Ref<Ciphertexts>) -> Task<Vec<i32>> =
            this.compare_openly(&x, &y)?.map(|signs| signs.into_iter().map(i32::from).collect());
        fn ln(this: Ref<Store>; x: Ref<Ciphertexts>) -> Task<Logarithms> = this.ln(&x)?;
        fn deliver(this: Ref<Store>; x: Ref<Ciphertexts>, recipient: String, subject: String) -> Task<Vec<u8>> =
            this.deliver(&x, &recipient, &subject)?;
    }
    Node {
        static create(identity: Ref<Identity>, share: Ref<KeyShare>, roster: Mut<Roster>) -> Node =
            Node::new(&identity, &share, &*roster.lock()?)?;
        fn setRoster(this: Ref<Node>; roster: Mut<Roster>) = this.set_roster(&*roster.lock()?)?;
        fn serve(this: Ref<Node>) -> Task<Infallible> = this.serve()?;
        fn journal(this: Ref<Node>) -> Journal = this.journal();
        fn setJournal(this: Ref<Node>; journal: Ref<Journal>) = this.set_journal(&journal)?;
    }
    Journal {
        static create(key: Ref<PublicKey>) -> Journal = Journal::new(&key);
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> Journal = Journal::from_bytes(&key, &bytes)?;
        fn withdraw(this: Ref<Journal>; roster: Mut<Roster>, withdrawal: Vec<u8>) -> UploadId =
            this.withdraw(&*roster.lock()?, &withdrawal)?;
        fn toJson(this: Ref<Journal>) -> String = this.to_json();
        fn toBytes(this: Ref<Journal>) -> Vec<u8> = this.to_bytes();
    }
    Owner {
        static create(identity: Ref<Identity>, key: Ref<OwnerSecretKey>, roster: Mut<Roster>) -> Owner =
            Owner::new(&identity, &key, &*roster.lock()?)?;
        fn name(this: Ref<Owner>) -> String = this.name().into();
        fn withdrawal(this: Ref<Owner>; id: String) -> Vec<u8> = this.withdrawal(&id)?;
        fn open(this: Ref<Owner>; delivery: Vec<u8>, subject: String) -> Plaintexts = this.open(&delivery, &subject)?;
    }
}
