//! Owners that do not use the library, and make their messages by hand.

use super::consortium::*;
use super::refused;
use crate::base::codec::encode;
use crate::base::saved::{self, Kind};
use crate::link::Statement;
use crate::paillier::Proof;
use crate::protocols::{Consent, QueryHeader};
use crate::shares::{Reason, opened_during};
use crate::*;

#[test]
fn an_owner_cannot_sign_anothers_ciphertexts_as_its_own() {
    let roster = roster(DEFAULT);
    let bob = owner("bob", &roster);
    let take_apart = |upload: &[u8]| {
        saved::load(Kind::TEXT_UPLOAD, upload, |_, reader| {
            let header = Statement::<Consent>::read(key().id(), reader)?;
            Ok((header.claim, Proof::read(key(), reader)?, reader.rest().to_vec()))
        })
    };
    let anns = text_upload(&owner("ann", &roster));
    let bobs = text_upload(&bob);
    let signed_by_bob = |vectors_of: &[u8], proof_of: &[u8]| {
        let (consent, _, vectors) = take_apart(vectors_of).unwrap();
        let (_, proof, _) = take_apart(proof_of).unwrap();
        let upload = saved::save(Kind::TEXT_UPLOAD, key().id(), |writer| {
            bob.state(consent).write(writer);
            proof.write(key(), writer);
            writer.raw(&vectors);
        });
        TextCorpus::new(key(), &TEXT).add(&roster, &upload)
    };
    assert_eq!(signed_by_bob(&bobs, &bobs).unwrap().owner, "bob");
    assert_eq!(refused(signed_by_bob(&anns, &anns), &["nothing proves"]).party(), Some("bob"));
    refused(signed_by_bob(&anns, &bobs), &["nothing proves"]);
}

#[test]
fn no_ciphertext_can_be_passed_off_as_a_querys_seed() {
    let mut servers = Servers::on(&roster(DEFAULT), &roster(DEFAULT));
    let model = servers.train_text(&corpus(&["ann", "bob"], DEFAULT)).unwrap();

    // A query has nothing decrypted, with or without a mask. Its labels go to the lead masked, to be encrypted.
    let opened = opened_during(|| assert_eq!(servers.ask(&model, "cy"), Ok(vec![0, 1])));
    assert!(opened.iter().map(|(reason, _)| *reason).eq([Reason::MaskedToEncrypt]));

    // In format 1 the seed was a ciphertext, of the asker's choosing.
    let old = include_bytes!("../../tests/fixtures/v1/ann.text-query");
    let mut old = [&old[..6], &key().id().0, &old[38..old.len() - saved::CHECKSUM_BYTES]].concat();
    old.extend(blake3::hash(&old).as_bytes());
    refused(servers.store.classify_text(&model, &old), &["format 1"]);
}

#[test]
fn an_owner_cannot_ask_anothers_query_as_its_own() {
    let mut servers = Servers::on(&roster(DEFAULT), &roster(DEFAULT));
    let model = servers.train_text(&corpus(&["ann", "bob"], DEFAULT)).unwrap();
    let anns = text_query(&owner("ann", &roster(DEFAULT)));
    let copy = saved::load(Kind::TEXT_QUERY, &anns, |_, reader| {
        let header = owner("cy", &roster(DEFAULT)).state(Statement::<QueryHeader>::read(key().id(), reader)?.claim);
        Ok([&encode(|writer| header.write(writer)), reader.rest()].concat())
    });
    let copy = saved::save(Kind::TEXT_QUERY, key().id(), |writer| _ = writer.raw(&copy.unwrap()));
    refused(servers.run(|store| store.classify_text(&model, &copy)), &["by cy", "by another author"]);
}
