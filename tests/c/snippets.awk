# Prints a Markdown page's code blocks in `language` as one program. Errors point into the page.
/^```/ {
    inside = $0 == "```" language
    if (inside) printf "#line %d \"%s\"\n", FNR + 1, FILENAME
    next
}
inside
