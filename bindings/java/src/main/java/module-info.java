/** Train and use models on encrypted data, between parties that do not trust each other. */
module veilfit {
    exports veilfit;
}
