package veilfit;

import java.util.List;

/**
 * The server that keeps the ciphertexts and one key share, and drives every job.
 *
 * <p>It runs one task at a time, and throws {@link VeilfitException.Busy} until that is over or closed. Its links stay
 * up between tasks. For jobs side by side, make more stores and nodes, each with connections of its own.
 *
 * <p>A job that the rules forbid is {@link VeilfitException.Refused}: at once by this store's roster or an upload's own
 * rules, and else as the task's failure, by the lead's roster, journal or host.
 */
public final class Store extends Resource {
    static {
        Native.bind(Store.class);
    }

    private Store(long id) {
        super(id);
    }

    /** The server that {@code roster} lists as the store under {@code identity}. */
    public static native Store create(Identity identity, KeyShare share, Roster roster);

    /** Adopts a roster with other owners or rules. Links stay up. */
    public native void setRoster(Roster roster);

    /** The owner on the roster that signed a query of any kind, so that the host can decide whether to answer it. */
    public native String asker(byte[] query);

    /** Multiplies two unpacked vectors element by element. Decimals add up. */
    public native Task<Ciphertexts> multiply(Ciphertexts x, Ciphertexts y);

    /** Encrypts -1 where x &lt; y, 0 where they are equal, and 1 where x &gt; y. */
    public native Task<Ciphertexts> compare(Ciphertexts x, Ciphertexts y);

    /** As {@link #compare}, but the store, and only the store, sees the results. The default rules refuse it. */
    public native Task<int[]> compareOpenly(Ciphertexts x, Ciphertexts y);

    /** The natural logarithm of each value. */
    public native Task<Logarithms> ln(Ciphertexts x);

    /**
     * A message that only the owner {@code recipient} can read, with {@link Owner#open}. The subject, at most 1024
     * bytes, says which result this is, so that the network cannot pass one off as another. The default rules
     * refuse it.
     */
    public native Task<byte[]> deliver(Ciphertexts x, String recipient, String subject);

    /** Trains on the uploads that the corpus has now. The corpus may change while the task runs. */
    public native Task<TextModel> trainText(TextCorpus corpus);

    /**
     * Answers a query by an owner on the roster, for {@link Owner#textLabels}.
     *
     * <p>A link keeps the shares of the last model that it trained or used. Any other is first opened into shares
     * again, which takes about as long as training.
     */
    public native Task<byte[]> classifyText(TextModel model, byte[] query);

    /**
     * Finds the frequent itemsets in the uploads that the collection has now. It may change while the task runs.
     * Progress counts baskets in the step "load", then candidates in "level 1", "level 2" and so on.
     */
    public Task<FrequentItemsets> mineItemsets(BasketCollection collection, Mining mining) {
        return mineItemsets(collection, mining.count, mining.fraction, mining.maxSize, mining.maxCandidates);
    }

    /**
     * The itemsets and their supports in a message that only the owner {@code recipient} can read, with
     * {@link Owner#openSupports}. The subject says which run this is, so that the network cannot pass off another.
     */
    public native Task<byte[]> deliverSupports(FrequentItemsets found, String recipient, String subject);

    /**
     * Trains on the uploads that the collection has now. It may change while the task runs.
     *
     * @param run a public name of at most 255 bytes. A recipient must know it, so that no other run's model can pass
     *     for this one.
     * @param recipients the only owners that can ever open the model. There may be none.
     */
    public Task<EncryptedLogisticModel> trainLogistic(
            LogisticCollection collection, String run, List<String> recipients, LogisticOptions options) {
        return trainLogistic(collection, run, recipients.toArray(String[]::new), options.c(), options.iterations());
    }

    /** Answers a query by an owner on the roster, for {@link Owner#logisticLabels}. */
    public native Task<byte[]> classifyLogistic(EncryptedLogisticModel model, byte[] query);

    private native Task<EncryptedLogisticModel> trainLogistic(
            LogisticCollection collection, String run, String[] recipients, double c, int iterations);

    private native Task<FrequentItemsets> mineItemsets(
            BasketCollection collection, long count, double fraction, int maxSize, int maxCandidates);
}
