package veilfit;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** A naive Bayes classifier in the clear. It predicts without any other party. */
public final class BayesModel extends Resource implements Serializable {
    private static final long serialVersionUID = 1;

    static {
        Native.bind(BayesModel.class);
    }

    private BayesModel(long id) {
        super(id);
    }

    /** The schema. */
    public native TableSchema schema();

    /** The likeliest label of each row. A tie goes to the first of the schema's. */
    public List<String> predict(Rows rows) {
        return Arrays.stream(labelsOf(rows)).mapToObj(schema().labels()::get).toList();
    }

    /** For each row, the probability of each of {@link TableSchema#labels}. */
    public native double[][] probabilities(Rows rows);

    /** The JSON form. Loading it gives the very same model. */
    public native String toJson();

    /** Loads the JSON form. */
    public static native BayesModel fromJson(String json);

    private native int[] labelsOf(Rows rows);

    private Object writeReplace() {
        return Saved.Kind.BAYES_MODEL.of(toJson().getBytes(StandardCharsets.UTF_8));
    }
}
