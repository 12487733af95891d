# Reads veilfit.h and writes a test that calls every export with nulls, and with handles of another type.

BEGIN {
    print "#include \"check.h\"\n"
    print "TEST(every_export_refuses_null_and_foreign_handles) {"
    print "    static const uint64_t zeros[32];"
    print "    uint64_t scratch[32] = {0};"
    print "    void *foreign = KEEP(error, veilfit_identity_generate(NULL));"
}

/^typedef struct veilfit_[a-z0-9_]+ veilfit_/ { is_handle[$3] = 1 }

/^(veilfit_error \*|void )veilfit_/ {
    declaration = $0
    while (declaration !~ /;/ && (getline line) > 0) declaration = declaration line
    split(declaration, part, /[()]/)
    name = part[1]
    sub(/.*[ *]/, "", name)

    nulls = foreigns = ""
    count = split(part[2], parameter, /, */)
    for (i = 1; i <= count; i++) {
        stars = gsub(/\*/, " ", parameter[i])
        split(parameter[i], word, " ")
        handle = stars == 1 && is_handle[word[1] == "const" ? word[2] : word[1]]
        nulls = nulls (i > 1 ? ", " : "") "0"
        foreigns = foreigns (i > 1 ? ", " : "") (handle ? "foreign" : stars ? "(void *)scratch" : "0")
    }

    if (name ~ /_free$/) {
        print "    " name "(NULL);"
        if (name != "veilfit_error_free") print "    " name "(foreign);"
    } else if (declaration ~ /^veilfit_error/) {
        print "    REFUSED(INVALID_ARGUMENT, \"\", " name "(" nulls "));"
        if (foreigns ~ /foreign/) print "    REFUSED(INVALID_ARGUMENT, \"\", " name "(" foreigns "));"
    }
}

END {
    print "    CHECK(memcmp(scratch, zeros, sizeof zeros) == 0);"
    print "    CHECK(same(veilfit_error_message(foreign), \"`out` is null\"));"
    print "}"
}
