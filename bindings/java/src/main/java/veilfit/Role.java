package veilfit;

/** What a party does. All but owners are servers. */
public enum Role {
    /** Keeps the ciphertexts and drives every job. */
    STORE,
    /** A node that can also compute with the store and combine partial decryptions. */
    LEAD,
    /** Keeps a key share and makes partial decryptions for a lead. */
    NODE,
    /** Has data or a query. */
    OWNER
}
