### Facts about the language itself. These are not shown to anyone.

# The locale that the browser's Intl is given for plurals, numbers and lists.
language-locale = en-GB
# ltr or rtl.
language-direction = ltr
