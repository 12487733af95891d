package veilfit;

import java.util.Arrays;
import java.util.List;

/** A recipient's model, in the clear. It applies to raw values, and predicts with nobody's help. */
public final class LogisticModel extends Resource {
    static {
        Native.bind(LogisticModel.class);
    }

    private LogisticModel(long id) {
        super(id);
    }

    /** Each row's likeliest label. */
    public List<String> predict(Rows rows) {
        return Arrays.stream(places(rows)).mapToObj(schema().labels()::get).toList();
    }

    /** For each row, the probability of each of {@link TableSchema#labels}. */
    public native double[][] probabilities(Rows rows);

    /** The schema. */
    public native TableSchema schema();

    /** The number of rows that it was trained on. */
    public native int rows();

    /** The Euclidean norm of the objective's gradient at this model, over the standardised weights. */
    public native double gradientNorm();

    /** The JSON form. It is not encrypted. */
    public native String toJson();

    /** Reads the JSON form. */
    public static native LogisticModel fromJson(String json);

    private native int[] places(Rows rows);
}
