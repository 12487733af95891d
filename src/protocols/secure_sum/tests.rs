//! What a server that colludes sees, and what one that tampers achieves. tests/library has the honest runs.

use std::sync::LazyLock;

use super::*;
use crate::base::ErrorKind;
use crate::link::LocalNetwork;
use crate::link::testing::identity;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

static PARTIES: LazyLock<(Aggregator, Vec<Organisation>)> = LazyLock::new(|| {
    let keys = NAMES.map(|_| SecretKey::generate_unsplittable(2048).unwrap());
    let mut federation = Federation::new("server", &identity("server").public()).unwrap();
    for (name, key) in NAMES.iter().zip(&keys) {
        federation.add(name, &identity(name).public(), key.public_key()).unwrap();
    }
    let organisations = NAMES.iter().zip(&keys).map(|(name, key)| Organisation::new(&identity(name), key, &federation));
    (Aggregator::new(&identity("server"), &federation).unwrap(), organisations.collect::<Result<_>>().unwrap())
});

fn range() -> Range {
    Range::integers(0, 50).unwrap()
}

fn values(values: &[i64]) -> Plaintexts {
    Plaintexts::from_i64(&range(), values).unwrap()
}

/// The errors of a run whose server lets `tamper` at the seeds before it relays them.
fn errors_after(tamper: impl FnOnce(&mut [Vec<u8>]) + Send + 'static) -> Vec<Option<Error>> {
    let (server, organisations) = &*PARTIES;
    let serving = server.endpoint().start(|net| async move {
        let terms = Terms::plain(&range(), 1)?;
        server.open_run(&net, &terms).await?;
        let mut deliveries = server.collect_seeds(&net).await?;
        tamper(&mut deliveries);
        server.scatter(&net, deliveries).await?;
        server.add(&net, &Slots::new(&terms, &server.federation)?).await
    });
    let tasks =
        organisations.iter().map(|organisation| (organisation.name(), organisation.sum(&values(&[1])).unwrap()));
    let results = LocalNetwork::new().run_all(tasks.chain([("server", serving.unwrap())]), |_| ()).unwrap();
    results.into_iter().map(Result::err).collect()
}

#[test]
fn a_replayed_swapped_or_unsigned_seed_is_refused() {
    let width = seeds::sealed_bytes(PARTIES.1[0].key.public_key());
    let (keep, kept) = std::sync::mpsc::channel();
    assert!(errors_after(move |deliveries| keep.send(deliveries[0].clone()).unwrap()).iter().all(Option::is_none));
    let earlier = kept.recv().unwrap();

    // The delivery to a holds the seeds from b, c, d and e; that to b, those from a, c, d and e.
    type Tamper = Box<dyn FnOnce(&mut [Vec<u8>]) + Send>;
    let attacks: [(&str, &str, Tamper); 7] = [
        (
            "from an earlier run",
            "c",
            Box::new(move |to| to[0][width..2 * width].copy_from_slice(&earlier[width..2 * width])),
        ),
        ("from another sender", "b", Box::new(move |to| to[0][..2 * width].rotate_left(width))),
        ("for another recipient", "c", Box::new(move |to| to[0] = [&to[0][..width], &to[1][width..]].concat())),
        ("sent back", "b", Box::new(move |to| to[0] = [&to[1][..width], &to[0][width..]].concat())),
        ("with a blank signature", "e", Box::new(move |to| to[0][4 * width - 64..].fill(0))),
        ("altered", "d", Box::new(move |to| to[0][2 * width] ^= 1)),
        ("without a signature", "server", Box::new(move |to| to[0].truncate(4 * width - 64))),
    ];
    for (seed, blamed, tamper) in attacks {
        let errors: Vec<_> = errors_after(tamper).into_iter().map(|error| error.expect(seed)).collect();
        assert!(errors.iter().all(|error| error.kind() == ErrorKind::Refused), "a seed {seed}: {errors:?}");
        assert_eq!(errors[0].party(), Some(blamed), "a seed {seed}");
    }
}

#[test]
fn a_server_cannot_repeat_a_run_id() {
    let (server, organisations) = &*PARTIES;
    let serving = server.endpoint().start(|net| async move {
        net.receive("a").await?;
        net.send("a", vec![7; 6 * NONCE_BYTES]).await?;
        net.receive("a").await.map(|_| values(&[]))
    });
    let tasks = [("a", organisations[0].sum(&values(&[1])).unwrap()), ("server", serving.unwrap())];
    let error = LocalNetwork::new().run_all(tasks, |_| ()).unwrap().remove(0).unwrap_err();
    assert!(error.to_string().contains("without the nonce of a") && error.party() == Some("server"), "{error:?}");
}

#[test]
fn a_signed_seed_may_be_any_plaintext_but_must_be_a_ciphertext() {
    let (a, key) = (&PARTIES.1[0], PARTIES.1[0].key.public_key());
    let run = Run::new(&a.federation, &Terms::plain(&range(), 1).unwrap(), &[]);
    let open = |from_c: &Nat| {
        let sealed = PARTIES.1[1..].iter().flat_map(|sender| {
            let ciphertext = if sender.name() == "c" { from_c.clone() } else { Nat::from(1) };
            run.sign(sender, 0, encode(|writer| ciphertext.write(writer, 2 * key.bytes())))
        });
        run.open_seeds(a, &run.verify_seeds(0, &Vec::from_iter(sealed)).unwrap())
    };
    let largest = key.n().wrapping_sub(&1.into());
    let opened = open(&largest.mul(key.n()).wrapping_add(&1.into())).unwrap();
    assert_eq!([opened[0].to_public(), opened[1].to_public()], [0u8.into(), largest.to_public()]);
    for invalid in [Nat::from(0), key.n().clone(), key.n().mul(key.n())] {
        assert_eq!(open(&invalid).unwrap_err().party(), Some("c"));
    }
}

/// A real run in which the server, c, d and e pool all they hold against a and b.
///
/// It gives what is left of the messages of a and b once every mask that the coalition knows is taken off.
fn view_of_the_coalition(inputs: &[Vec<i64>], slots: &Slots) -> [Nat; 2] {
    enum Held {
        Masks(Masks),
        Messages(Vec<Vec<u8>>),
    }
    let (server, organisations) = &*PARTIES;
    let len = inputs[0].len();
    let terms = move || Terms::plain(&range(), len).unwrap();
    let serving = server.endpoint().start(|net| async move {
        server.open_run(&net, &terms()).await?;
        server.scatter(&net, server.collect_seeds(&net).await?).await?;
        let (slots, mut messages) = (Slots::new(&terms(), &server.federation)?, vec![Vec::new(); 5]);
        let keep = |place: usize, message: &[u8]| {
            messages[place].extend(message);
            Ok(())
        };
        server.gather(&net, "add", keep).await?;
        server.scatter(&net, std::iter::repeat(slots.write(&slots.pack(&vec![0.into(); len])))).await?;
        Ok(Held::Messages(messages))
    });
    let tasks = organisations.iter().zip(inputs).map(|(organisation, input)| {
        let input = values(input);
        let task = organisation.endpoint().start(|net| async move {
            let masks = organisation.exchange_seeds(&net, &organisation.join(&net, &terms()).await?).await?;
            // A colluder keeps its streams and sends zeros. The view of a and b does not depend on what it sends.
            let slots = Slots::new(&terms(), &organisation.federation)?;
            if organisation.place >= 2 {
                net.send("server", slots.write(&slots.pack(&vec![0.into(); len]))).await?;
                return net.receive("server").await.map(|_| Held::Masks(masks));
            }
            organisation.contribute(&net, &slots, masks, &input).await.map(|_| Held::Masks(Masks(Vec::new())))
        });
        (organisation.name(), task.unwrap())
    });
    let results = LocalNetwork::new().run_all(tasks.chain([("server", serving.unwrap())]), |_| ()).unwrap();

    let (mut with_a, mut with_b, mut messages) = (Vec::new(), Vec::new(), Vec::new());
    for held in results {
        match held.unwrap() {
            Held::Messages(all) => messages = all,
            Held::Masks(Masks(streams)) => {
                let mut streams = streams.into_iter();
                with_a.extend(streams.next());
                with_b.extend(streams.next());
            }
        }
    }
    assert_eq!((with_a.len(), with_b.len()), (3, 3));
    // A colluder's side of a stream has the opposite sign, so applying it takes the mask off.
    [(0, with_a), (1, with_b)].map(|(at, known)| Masks(known).hide(slots.read(&messages[at], len).unwrap()))
}

/// χ² has 255 degrees of freedom, and passes 450 less than once in 10¹¹ uniform samples.
fn looks_uniform(bytes: &[u8]) -> bool {
    let (mut counts, expected) = ([0f64; 256], bytes.len() as f64 / 256.0);
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1.0);
    counts.iter().map(|count| (count - expected).powi(2) / expected).sum::<f64>() < 450.0
}

#[test]
fn the_server_and_all_but_two_learn_only_the_sum_of_those_two() {
    const LEN: usize = 4096;
    let slots = Slots::new(&Terms::plain(&range(), LEN).unwrap(), &PARTIES.0.federation).unwrap();
    let packed = |input: &[i64]| slots.pack(values(input).offsets());
    let pair_sum: Vec<i64> = (0..LEN as i64).map(|at| at % 51).collect();
    let split = |share: i64| {
        [
            pair_sum.iter().map(|sum| share.min(*sum)).collect(),
            pair_sum.iter().map(|sum| sum - share.min(*sum)).collect::<Vec<_>>(),
        ]
    };

    let views = [0, 0, 50].map(|actual| {
        let inputs = [&split(actual)[..], &[vec![], vec![], vec![]]].concat();
        let [from_a, from_b] = view_of_the_coalition(&inputs, &slots);
        assert!(from_a.wrapping_add(&from_b).equals(&packed(&pair_sum)).to_bool());

        // So each split explains both messages by one value of the stream between a and b. The coalition could rule
        // a split out only if that value were not one to expect of a stream.
        for share in 0..=50 {
            let stream = from_a.wrapping_sub(&packed(&split(share)[0]));
            assert!(looks_uniform(&slots.write(&stream)), "the view of split {actual} rules out split {share}");
        }
        slots.write(&from_a)
    });
    assert_ne!(views[0], views[1], "a second run on the same inputs has a new stream");
}

#[test]
fn a_stream_needs_both_seeds_and_only_their_recipients_can_read_them() {
    let (organisations, terms) = (&PARTIES.1, Terms::plain(&range(), 1).unwrap());
    let (run, mut sealed) = (Run::new(&PARTIES.0.federation, &terms, &[1]), Vec::new());
    let seed = run.seal_seeds(&organisations[0], &[1], &mut sealed, &mut Rng::seeded(1)).remove(0);
    let ciphertext = [Nat::from_le_bytes(&sealed[..sealed.len() - 64])];
    let reads = |organisation: &Organisation| organisation.key.decrypt_integers(&ciphertext)[0].equals(&seed).to_bool();
    assert_eq!(Vec::from_iter(organisations.iter().map(reads)), [false, true, false, false, false]);
    // Without its randomness, a ciphertext would be 1 + seed·N.
    assert!(seed.bits() > 2000 && ciphertext[0].rem(organisations[1].key.public_key().n()).bits() > 2000);

    let start = |run: &Run, ours: (usize, u128), theirs: (usize, u128)| {
        run.stream((ours.0, &ours.1.into()), (theirs.0, &theirs.1.into())).rng.array::<16>()
    };
    let stream = start(&run, (0, 5), (1, 6));
    assert_eq!(stream, start(&run, (1, 6), (0, 5)));
    let other_run = Run::new(&PARTIES.0.federation, &terms, &[2]);
    for other in [
        start(&run, (0, 4), (1, 6)),
        start(&run, (0, 5), (1, 7)),
        start(&run, (0, 5), (2, 6)),
        start(&other_run, (0, 5), (1, 6)),
    ] {
        assert_ne!(stream, other);
    }
}
