# Writes devices' output from a template: awk -v name=NAME -v folder=FOLDER -f dumps.awk TEMPLATES -
# Standard input has "DEVICE PORT PEER PEER_PORT" for each row, grouped by device.
#
# A template opens with "== FORMAT[/VARIANT] FILE", and readers.sh reads the rest of that line.
# Each run of lines that open with "* " is written once for each row, and "// " opens a comment.
#   {device} {port} {peer} {peer_port}   from the input; blanks, as in {peer   }, pad a column
#   {n} {rows}                           the row's number in its device, and how many there are
#   {index}                              n - 1, in eight hex digits
#   {mac} {chassis}                      the port's own MAC, and the peer's
#   {counter}                            grows with the variable `night`
#   {comma}                              a comma, but in the last row
# A capture's template is in hex, where 'WORD is text that NULs pad to 16 bytes.

function mac(number) {
  return sprintf("02:00:00:%02x:%02x:%02x", int(number / 65536), int(number / 256) % 256, number % 256)
}

# Cuts a line into pieces: each a text, then perhaps a placeholder.
function add_line(line,    repeats) {
  repeats = sub(/^\*( |$)/, "", line)
  if (parts == 0 || repeats != repeated[parts]) {
    repeated[++parts] = repeats
    first[parts] = ++pieces
  }
  while (match(line, /[{][a-z_]+ *[}]/)) {
    text[pieces] = text[pieces] substr(line, 1, RSTART - 1)
    key[pieces] = substr(line, RSTART + 1, RLENGTH - 2)
    line = substr(line, RSTART + RLENGTH)
    width[pieces] = RLENGTH
    if (!sub(/ +$/, "", key[pieces])) width[pieces] = 0
    ++pieces
  }
  text[pieces] = text[pieces] line "\n"
  last[parts] = pieces
}

function value(wanted, n) {
  if (wanted == "n") return n
  if (wanted == "peer") return peer[n]
  if (wanted == "peer_port") return peer_port[n]
  if (wanted == "chassis") return chassis[peer[n]]
  if (wanted == "port") return port[n]
  if (wanted == "comma") return n < rows ? "," : ""
  if (wanted == "mac") return mac(8388608 + written + n)
  if (wanted == "counter") return sprintf("%.0f", night * 1e15 + written + n)
  if (wanted == "index") return sprintf("%08x", n - 1)
  if (wanted == "rows") return rows
  if (wanted == "device") return device
  print "no such placeholder: " wanted > "/dev/stderr"
  exit 1
}

function filled(part, n,    i, all) {
  for (i = first[part]; i < last[part]; ++i) {
    all = all text[i] (width[i] ? sprintf("%-" width[i] "s", value(key[i], n)) : value(key[i], n))
  }
  return all text[i]
}

function from_hex(hex,    count, words, i, word, at, bytes, all) {
  count = split(hex, words)
  for (i = 1; i <= count; ++i) {
    word = words[i]
    if (!(word in decoded)) {
      bytes = ""
      if (sub(/^'/, "", word)) {
        for (bytes = word; length(bytes) < 16;) bytes = bytes byte["00"]
      } else {
        gsub(/:/, "", word)
        for (at = 1; at < length(word); at += 2) bytes = bytes byte[substr(word, at, 2)]
      }
      decoded[words[i]] = bytes
    }
    all = all decoded[words[i]]
  }
  return all
}

function write_device(    file, part, n) {
  file = folder "/" file_name
  sub(/[{]device[}]/, device, file)
  for (part = 1; part <= parts; ++part) {
    for (n = 1; n <= (repeated[part] ? rows : 1); ++n) {
      printf "%s", (file_name ~ /\.pcap/ ? from_hex(filled(part, n)) : filled(part, n)) > file
    }
  }
  if (file_name ~ /device/) close(file)
  written += rows
  rows = 0
}

BEGIN { for (i = 0; i < 256; ++i) byte[sprintf("%02x", i)] = sprintf("%c", i) }

FILENAME ~ /\.txt$/ {
  if ($1 == "==") inside = $2 == name
  if ($1 == "==" && inside) file_name = $3
  else if (inside && $1 != "//") add_line($0)
  next
}

{
  if (rows > 0 && $1 != device) write_device()
  device = $1
  port[++rows] = $2
  peer[rows] = $3
  peer_port[rows] = $4
  if (!($3 in chassis)) chassis[$3] = mac(++peers)
}

END {
  if (parts == 0) {
    print "no such template: " name > "/dev/stderr"
    exit 1
  }
  write_device()
}
