//! Keys, shares and encrypted vectors.

use veilfit::*;

handles!(PublicKey, SecretKey, KeyShare, Partial, OwnerPublicKey, OwnerSecretKey, Ciphertexts);
record!(Combined as "Combined", |it| it.plaintexts, it.faulty);

natives! {
    SecretKey {
        static defaultBits() -> usize = DEFAULT_KEY_BITS;
        static generate(bits: usize) -> SecretKey = SecretKey::generate(bits)?;
        static fromBytes(bytes: Secret<u8>) -> SecretKey = SecretKey::from_bytes(&bytes)?;
        static fromPhe(json: Secret<u8>) -> SecretKey = SecretKey::from_phe(&json)?;
        fn toPhe(this: Ref<SecretKey>) -> Secret<u8> = this.to_phe();
        fn publicKey(this: Ref<SecretKey>) -> PublicKey = this.public_key().clone();
        fn decrypt(this: Ref<SecretKey>; ciphertexts: Ref<Ciphertexts>) -> Plaintexts = this.decrypt(&ciphertexts)?;
        fn shares(this: Ref<SecretKey>; threshold: usize, holders: usize) -> Vec<KeyShare> =
            this.split(threshold, holders)?;
        fn toBytes(this: Ref<SecretKey>) -> Secret<u8> = this.to_bytes();
    }
    PublicKey {
        static fromBytes(bytes: Vec<u8>) -> PublicKey = PublicKey::from_bytes(&bytes)?;
        static fromPhe(json: Vec<u8>) -> PublicKey = PublicKey::from_phe(&json)?;
        fn toPhe(this: Ref<PublicKey>) -> Vec<u8> = this.to_phe();
        fn copy(this: Ref<PublicKey>) -> PublicKey = this.clone();
        fn id(this: Ref<PublicKey>) -> Vec<u8> = this.id().0.into();
        fn bits(this: Ref<PublicKey>) -> usize = this.bits();
        fn modulusBytes(this: Ref<PublicKey>) -> Vec<u8> = this.modulus();
        fn generatorBytes(this: Ref<PublicKey>) -> Vec<u8> = this.generator();
        fn encrypt(this: Ref<PublicKey>; values: Ref<Plaintexts>) -> Ciphertexts = this.encrypt(&values)?;
        fn encryptPacked(this: Ref<PublicKey>; values: Ref<Plaintexts>, room: Ref<Range>) -> Ciphertexts =
            this.encrypt_packed(&values, &room)?;
        fn combine(this: Ref<PublicKey>; ciphertexts: Ref<Ciphertexts>, partials: Vec<Ref<Partial>>) -> Combined =
            this.combine(&ciphertexts, &partials.iter().map(|partial| &**partial).collect::<Vec<_>>())?;
        fn toBytes(this: Ref<PublicKey>) -> Vec<u8> = this.to_bytes();
        fn toString(this: Ref<PublicKey>) -> String = format!("{:?}", *this);
    }
    KeyShare {
        static fromBytes(bytes: Secret<u8>) -> KeyShare = KeyShare::from_bytes(&bytes)?;
        fn publicKey(this: Ref<KeyShare>) -> PublicKey = this.public_key().clone();
        fn index(this: Ref<KeyShare>) -> usize = this.index();
        fn threshold(this: Ref<KeyShare>) -> usize = this.threshold();
        fn holders(this: Ref<KeyShare>) -> usize = this.holders();
        fn partial(this: Ref<KeyShare>; ciphertexts: Ref<Ciphertexts>) -> Partial = this.partial(&ciphertexts)?;
        fn toBytes(this: Ref<KeyShare>) -> Secret<u8> = this.to_bytes();
    }
    Partial {
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> Partial = Partial::from_bytes(&key, &bytes)?;
        fn index(this: Ref<Partial>) -> usize = this.index();
        fn toBytes(this: Ref<Partial>) -> Vec<u8> = this.to_bytes();
    }
    OwnerSecretKey {
        static generate(key: Ref<PublicKey>) -> OwnerSecretKey = OwnerSecretKey::generate(&key)?;
        static fromBytes(bytes: Secret<u8>) -> OwnerSecretKey = OwnerSecretKey::from_bytes(&bytes)?;
        fn publicKey(this: Ref<OwnerSecretKey>) -> OwnerPublicKey = this.public_key().clone();
        fn decrypt(this: Ref<OwnerSecretKey>; ciphertexts: Ref<Ciphertexts>) -> Plaintexts =
            this.decrypt(&ciphertexts)?;
        fn toBytes(this: Ref<OwnerSecretKey>) -> Secret<u8> = this.to_bytes();
    }
    OwnerPublicKey {
        static fromBytes(bytes: Vec<u8>) -> OwnerPublicKey = OwnerPublicKey::from_bytes(&bytes)?;
        fn key(this: Ref<OwnerPublicKey>) -> PublicKey = this.key().clone();
        fn encrypt(this: Ref<OwnerPublicKey>; values: Ref<Plaintexts>) -> Ciphertexts = this.encrypt(&values)?;
        fn encryptPacked(this: Ref<OwnerPublicKey>; values: Ref<Plaintexts>, room: Ref<Range>) -> Ciphertexts =
            this.encrypt_packed(&values, &room)?;
        fn toBytes(this: Ref<OwnerPublicKey>) -> Vec<u8> = this.to_bytes();
        fn sameAs(this: Ref<OwnerPublicKey>; other: Ref<OwnerPublicKey>) -> bool = *this == *other;
        fn hashCode(this: Ref<OwnerPublicKey>) -> i32 = hash_code(&*this);
    }
    Ciphertexts {
        static fromBytes(key: Ref<PublicKey>, bytes: Vec<u8>) -> Ciphertexts = Ciphertexts::from_bytes(&key, &bytes)?;
        static importBytes(key: Ref<PublicKey>, range: Ref<Range>, bytes: Vec<u8>) -> Ciphertexts =
            Ciphertexts::import(&key, &range, &bytes)?;
        static fromPhe(key: Ref<PublicKey>, range: Ref<Range>, json: Vec<u8>) -> Ciphertexts =
            Ciphertexts::from_phe(&key, &range, &json)?;
        fn toPhe(this: Ref<Ciphertexts>) -> Vec<u8> = this.to_phe()?;
        fn size(this: Ref<Ciphertexts>) -> usize = this.len();
        fn range(this: Ref<Ciphertexts>) -> Range = this.range().clone();
        fn key(this: Ref<Ciphertexts>) -> PublicKey = this.key().clone();
        fn ownerOrNull(this: Ref<Ciphertexts>) -> Option<OwnerPublicKey> = this.owner().cloned();
        fn isPacked(this: Ref<Ciphertexts>) -> bool = this.is_packed();
        fn add(this: Ref<Ciphertexts>; other: Ref<Ciphertexts>) -> Ciphertexts = this.add(&other)?;
        fn subtract(this: Ref<Ciphertexts>; other: Ref<Ciphertexts>) -> Ciphertexts = this.subtract(&other)?;
        fn negate(this: Ref<Ciphertexts>) -> Ciphertexts = this.negate()?;
        fn times(this: Ref<Ciphertexts>; factors: Ref<Plaintexts>) -> Ciphertexts = this.times(&factors)?;
        fn sum(this: Ref<Ciphertexts>) -> Ciphertexts = this.sum()?;
        fn refresh(this: Ref<Ciphertexts>) -> Ciphertexts = this.refresh()?;
        fn exportBytes(this: Ref<Ciphertexts>) -> Vec<u8> = this.export()?;
        fn toBytes(this: Ref<Ciphertexts>) -> Vec<u8> = this.to_bytes()?;
        fn toString(this: Ref<Ciphertexts>) -> String = format!("{:?}", *this);
    }
}
