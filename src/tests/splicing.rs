//! The store's host edits its saved files. It knows their formats, and has the store's identity.

use super::consortium::*;
use super::refused;
use crate::base::codec::{Reader, Writer, encode};
use crate::base::saved::{self, Kind};
use crate::link::testing::{LEAD, STORE, identity};
use crate::link::{Claim, Statement};
use crate::*;

const BOTH: [&str; 2] = ["ann", "bob"];
const CIPHERTEXT_BYTES: usize = 512;

/// A saved object with its checksum made to fit what `edit` does to it.
fn edited(saved: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut content = saved[..saved.len() - saved::CHECKSUM_BYTES].to_vec();
    edit(&mut content);
    [&content[..], blake3::hash(&content).as_bytes()].concat()
}

fn place_of(part: &[u8], whole: &[u8]) -> usize {
    whole.windows(part.len()).position(|window| window == part).expect("it is in there")
}

/// Puts a victim's ciphertext in the place of the one that ends at `end`.
fn plant(content: &mut [u8], end: usize) {
    let victims = encode(|writer| key().write_ciphertexts(writer, numbers(0, 9, &[7]).residues()));
    content[end - CIPHERTEXT_BYTES..end].copy_from_slice(&victims);
}

/// Where the certificate of a saved result starts: at its flag, its length and then the key's id.
fn certificate_at(saved: &[u8]) -> usize {
    38 + place_of(&key().id().0, &saved[38..]) - 9
}

#[test]
fn a_ciphertext_cannot_be_planted_in_a_saved_collection() {
    let collection = baskets(&BOTH, 10, DEFAULT);
    let upload = collection.fetch(collection.uploads().next().unwrap()).unwrap();
    let saved = collection.to_bytes();
    let start = place_of(upload, &saved);
    // The owner's second halves come last. No proof covers those, so it is the header that must.
    for end in [0, CIPHERTEXT_BYTES].map(|back| upload.len() - saved::CHECKSUM_BYTES - back) {
        let forged = edited(upload, |content| plant(content, end));
        let spliced = edited(&saved, |content| content[start..][..forged.len()].copy_from_slice(&forged));
        refused(BasketCollection::from_bytes(key(), &spliced), &["by ann", "not those that its owner signed"]);
    }
}

#[test]
fn one_upload_cannot_be_filed_twice() {
    let upload = text_upload(&owner("ann", &roster(DEFAULT)));
    let saved = corpus(&["ann"], DEFAULT).to_bytes().unwrap();
    let ledger = place_of(&encode(|writer| _ = writer.size(1).text("ann")), &saved);
    let twice = edited(&saved, |content| {
        content[ledger] = 2;
        content.extend(encode(|writer| _ = writer.text("bob").text("first").flag(true).flag(true).bytes(&upload)));
    });
    refused(TextCorpus::from_bytes(key(), &twice), &["is filed as"]);
}

#[test]
fn a_ciphertext_cannot_be_planted_in_a_saved_result() {
    let mut servers = Servers::on(&roster(DEFAULT), &roster(DEFAULT));
    let mut rows = LogisticCollection::new(key(), &TABLE);
    rows.add(&roster(DEFAULT), &logistic_upload(&owner("ann", &roster(DEFAULT)))).unwrap();
    let logistic = servers.run(|store| store.train_logistic(&rows, "", &[""; 0], &LogisticOptions::default()));

    let spliced = |saved: Vec<u8>| edited(&saved, |content| plant(content, certificate_at(&saved)));
    let text = spliced(servers.train_text(&corpus(&BOTH, DEFAULT)).unwrap().to_bytes().unwrap());
    let itemsets = spliced(servers.mine(&baskets(&BOTH, 10, DEFAULT), 3).unwrap().to_bytes().unwrap());
    let logistic = spliced(logistic.unwrap().to_bytes().unwrap());
    refused(TextModel::from_bytes(key(), &text), &["certificate"]);
    refused(FrequentItemsets::from_bytes(key(), &itemsets), &["certificate"]);
    refused(EncryptedLogisticModel::from_bytes(key(), &logistic), &["certificate"]);
}

#[test]
fn a_result_without_its_certificate_counts_as_format_1() {
    let mut servers = Servers::with_lead(DEFAULT);
    let saved = servers.train_text(&corpus(&BOTH, LOOSE)).unwrap().to_bytes().unwrap();
    let stripped = edited(&saved, |content| {
        content.truncate(certificate_at(&saved));
        content.push(0);
    });
    let model = TextModel::from_bytes(key(), &stripped).unwrap();
    refused(servers.ask(&model, "cy"), &["unproved_inputs on the roster of lead", "format 1"]);
    servers.lead.set_roster(&roster(r#"{"unproved_inputs": true}"#)).unwrap();
    assert_eq!(servers.ask(&model, "cy"), Ok(vec![0, 1]));
}

/// A certificate, as bytes that anyone can sign again.
struct AnyCertificate(Vec<u8>);

impl Claim for AnyCertificate {
    const PURPOSE: &str = "certificate";
    const NAME: &str = "a result's certificate";
    const AUTHOR: Role = Role::Lead;

    fn write(&self, writer: &mut Writer) {
        writer.raw(&self.0);
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self(reader.rest().to_vec()))
    }
}

#[test]
fn the_store_cannot_certify_a_result_itself() {
    let mut servers = Servers::with_lead(DEFAULT);
    let saved = servers.train_text(&corpus(&BOTH, LOOSE)).unwrap().to_bytes().unwrap();
    let start = certificate_at(&saved) + 1;
    let certificate = &saved[start..saved.len() - saved::CHECKSUM_BYTES];
    let claim =
        || crate::base::codec::decode(certificate, |reader| Statement::<AnyCertificate>::read(key().id(), reader));
    for author in [STORE, LEAD] {
        let own = Statement::sign(&roster(LOOSE), author, &identity(STORE), claim().unwrap().claim);
        let forged = edited(&saved, |content| _ = content.splice(start.., encode(|writer| own.write(writer))));
        let model = TextModel::from_bytes(key(), &forged).unwrap();
        refused(servers.ask(&model, "cy"), &["certificate", "not on the roster as Lead"]);
    }
}

#[test]
fn encoding_a_corpus_as_format_1_lowers_no_check() {
    // Format 1 has a sum that nothing vouches for. This one is a victim's vector, said to be two owners' uploads.
    let counts = Plaintexts::from_i64(&Range::integers(0, 18).unwrap(), &[1; 34]).unwrap();
    let victims = key().encrypt_packed(&counts, &Range::integers(0, 36).unwrap()).unwrap();
    let schema = TEXT.to_bytes();
    let saved = saved::save(Kind::TEXT_CORPUS, key().id(), |writer| {
        writer.raw(&schema[38..schema.len() - saved::CHECKSUM_BYTES]).size(2);
        BOTH.iter().for_each(|owner| _ = writer.text(owner).text("first").flag(true).raw(&[0; 32]));
        victims.to_show().unwrap().write(writer);
    });
    let corpus = TextCorpus::from_bytes(key(), &edited(&saved, |content| content[5] = 1)).unwrap();
    refused(Servers::with_lead(DEFAULT).train_text(&corpus), &["unproved_inputs", "\"first\" by ann has format 1"]);

    // Nor does a run under a lead that allowed it for a while.
    let mut servers = Servers::with_lead(r#"{"unproved_inputs": true}"#);
    let model = servers.train_text(&corpus).unwrap();
    servers.lead.set_roster(&roster(DEFAULT)).unwrap();
    refused(servers.ask(&model, "cy"), &["unproved_inputs", "an upload behind the result"]);
}

#[test]
fn an_owner_key_needs_a_proof_that_holds() {
    let saved = OWNER_KEYS[0].public_key().to_bytes();
    let base_ends = place_of(&encode(|writer| OWNER_KEYS[0].public_key().write(writer)), &saved) + CIPHERTEXT_BYTES;
    let planted = edited(&saved, |content| plant(content, base_ends));
    assert!(OwnerPublicKey::from_bytes(&planted).unwrap_err().to_string().contains("nothing proves"));

    // Without any it loads, as format 1 must, but no result goes under it.
    let unproved = edited(&planted, |content| {
        content.truncate(base_ends);
        content[5] = 1;
    });
    let with_it = |rules| {
        let mut roster = roster(rules);
        roster.revoke_owner("cy").unwrap();
        roster.add_owner("cy", &identity("cy").public(), &OwnerPublicKey::from_bytes(&unproved).unwrap()).unwrap();
        Roster::from_bytes(&roster.to_bytes()).unwrap()
    };
    let mut servers = Servers::on(&with_it(LOOSE), &with_it(r#"{"jobs": ["deliver"]}"#));
    let x = numbers(0, 9, &[1]);
    refused(servers.run(|store| store.deliver(&x, "cy", "")), &["unproved_inputs", "the key of cy"]);
    servers.run(|store| store.deliver(&x, "ann", "")).unwrap();
}

#[test]
fn a_ciphertext_of_jacobi_symbol_minus_one_does_not_load() {
    let minus =
        (2u128..).map(crate::arith::Nat::from).find(|t| crate::arith::jacobi_public(t, key().n()) == -1).unwrap();
    let minus = encode(|writer| minus.write(writer, CIPHERTEXT_BYTES));
    // One of few, one of many, and two whose symbols cancel.
    for (len, bad) in [(3, 1), (100, 1), (100, 2)] {
        let saved = numbers(0, 9, &vec![1; len]).to_bytes().unwrap();
        assert!(Ciphertexts::from_bytes(key(), &saved).is_ok());
        let forged =
            edited(&saved, |content| _ = content.splice(content.len() - bad * CIPHERTEXT_BYTES.., minus.repeat(bad)));
        assert!(Ciphertexts::from_bytes(key(), &forged).unwrap_err().to_string().contains("Jacobi"));
    }
}
