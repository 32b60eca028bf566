package entry

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// memberName returns a member's name in UTF-8, preferring the copy that
// Info-ZIP and WinRAR add to a name in a local code page.
func memberName(h *zip.FileHeader) string {
	const unicodePath = 0x7075
	for extra := h.Extra; len(extra) >= 4; {
		tag, size := binary.LittleEndian.Uint16(extra), int(binary.LittleEndian.Uint16(extra[2:]))
		if size > len(extra)-4 {
			break
		}
		field := extra[4 : 4+size]
		if tag == unicodePath && size > 5 && binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(h.Name)) {
			return decodeName(string(field[5:]))
		}
		extra = extra[4+size:]
	}
	return decodeName(h.Name)
}

// decodeName reads a name that does not state its encoding. Common Chinese
// characters in GBK are pairs of bytes that would be box drawing in CP437,
// which tells the two apart.
func decodeName(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	for i := 1; i < len(raw); i++ {
		if raw[i-1] >= 0xB0 && raw[i] >= 0xA1 {
			name, err := simplifiedchinese.GBK.NewDecoder().String(raw)
			if err == nil && !strings.ContainsRune(name, utf8.RuneError) {
				return name
			}
			break
		}
	}
	name, _ := charmap.CodePage437.NewDecoder().String(raw) // Every byte has a meaning.
	return name
}

// splitMember splits a member's name into printable folders and a base, which
// is empty for a folder. For a name that must be refused, the folders are those
// that lead up to the fault, and so tell whose fault it is.
func splitMember(name string) (folders []string, base string, refusal error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	if strings.Trim(slashed, "/.") == "" && !strings.Contains(slashed, "..") {
		return nil, "", nil // Some tools list the root itself.
	}
	refuse := func(reason string) ([]string, string, error) {
		last := slashed[strings.LastIndexByte(strings.TrimRight(slashed, "/"), '/')+1:]
		if last = strings.TrimRight(last, "/"); strings.Trim(last, ".") == "" {
			last = "_"
		}
		return folders, printable(last), fmt.Errorf("the archive is refused: %s %s", excerpt(name), reason)
	}
	if slashed[0] == '/' || strings.HasPrefix(slashed[1:], ":/") {
		return refuse("is an absolute path")
	}
	for element := range strings.SplitSeq(slashed, "/") {
		switch {
		case element == "..":
			return refuse("climbs out of its folder")
		case len(folders) > MaxDepth:
			return refuse(fmt.Sprintf("lies more than %d folders deep", MaxDepth))
		case element != "" && element != ".":
			folders = append(folders, printable(element))
		}
	}
	if strings.HasSuffix(slashed, "/") {
		return folders, "", nil
	}
	return folders[:len(folders)-1], folders[len(folders)-1], nil
}
