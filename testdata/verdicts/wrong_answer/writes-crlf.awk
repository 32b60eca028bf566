# expect: CRLF
{ gsub(/ /, "*"); text = text $0 "\r\n" }
END { printf "%s", text > FILENAME }
