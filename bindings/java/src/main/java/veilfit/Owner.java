package veilfit;

import java.util.List;

/**
 * A party with data or a query. It signs what it sends, and needs no link. An upload carries the name and the rules of
 * this owner's roster as its consent, and is refused at once if those rules could let it into no run.
 */
public final class Owner extends Resource {
    static {
        Native.bind(Owner.class);
    }

    private Owner(long id) {
        super(id);
    }

    /** The owner that {@code roster} lists under {@code identity}. The roster need list no other owner. */
    public static native Owner create(Identity identity, OwnerSecretKey key, Roster roster);

    /** Its name on the roster. */
    public native String name();

    /**
     * A signed message that takes back every upload that this owner has made, or will make, under {@code id}.
     *
     * <p>Give it to each lead, for {@link Journal#withdraw}, and not only to the store: a lead that has it refuses the
     * upload whatever the store does. Results of earlier runs still reflect the upload.
     */
    public native byte[] withdrawal(String id);

    /** The values in a delivery, if the store signed it for this owner under this subject. */
    public native Plaintexts open(byte[] delivery, String subject);

    /**
     * Counts, encrypts and signs labelled documents, for {@link TextCorpus#add}.
     *
     * @param id 1 to 255 bytes of public text. A corpus takes each owner's id once, so an upload that is sent or made
     *     again under the same id is not counted twice.
     */
    public byte[] textUpload(TextSchema schema, String id, Documents documents, List<String> labels) {
        return textUpload(schema, id, documents, labels.toArray(String[]::new));
    }

    /**
     * Seals and signs from one document to {@link TextSchema#maxQueryDocuments}, for {@link Store#classifyText}. The
     * servers learn who asks, and how many documents there are.
     */
    public native byte[] textQuery(TextSchema schema, Documents documents);

    /**
     * Each document's label, from the store's answer to {@code query}.
     *
     * @param schema the query's; any other is refused
     */
    public List<String> textLabels(TextSchema schema, byte[] query, byte[] answer) {
        return List.of(textLabelNames(schema, query, answer));
    }

    /** Each document's label as a place in {@link TextSchema#classes}, from the store's answer to {@code query}. */
    public native int[] textLabels(byte[] query, byte[] answer);

    /**
     * Encrypts baskets under this owner's key and signs them, for {@link BasketCollection#add}.
     *
     * @param id 1 to 255 bytes of public text. A collection takes each owner's id once.
     */
    public native byte[] basketUpload(String id, Baskets baskets);

    /** The baskets in one of this owner's own uploads, such as {@link BasketCollection#fetch} returns. */
    public native Baskets openBaskets(BasketSchema schema, byte[] upload);

    /** The supports in a delivery, if the store signed it for this owner, schema and subject. */
    public native Supports openSupports(BasketSchema schema, byte[] delivery, String subject);

    /**
     * Encrypts labelled rows under this owner's key and signs them, for {@link LogisticCollection#add}.
     *
     * @param id 1 to 255 bytes of public text. A collection takes each owner's id once.
     */
    public native byte[] logisticUpload(String id, Rows rows);

    /**
     * The model in a delivery, if the store signed it for this owner, schema and run.
     *
     * @throws VeilfitException.NotConverged if training stopped short of the optimum
     * @throws VeilfitException.OutOfRange if a column varies too little in the training rows for its range
     */
    public native LogisticModel logisticModel(TableSchema schema, String run, byte[] delivery);

    /**
     * Seals and signs 1 to 65,536 rows, for {@link Store#classifyLogistic}. Any labels are left out. The servers learn
     * who asks, and how many rows there are.
     */
    public native byte[] logisticQuery(Rows rows);

    /**
     * Each row's label, from the store's answer to {@code query}. It fails if the model's training did, as
     * {@link #logisticModel} does.
     *
     * @param schema the query's; any other is refused
     */
    public List<String> logisticLabels(TableSchema schema, byte[] query, byte[] answer) {
        return List.of(logisticLabelNames(schema, query, answer));
    }

    private native String[] logisticLabelNames(TableSchema schema, byte[] query, byte[] answer);

    private native String[] textLabelNames(TextSchema schema, byte[] query, byte[] answer);

    private native byte[] textUpload(TextSchema schema, String id, Documents documents, String[] labels);
}
