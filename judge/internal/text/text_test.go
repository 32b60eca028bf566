package text

import "testing"

func TestDecode(t *testing.T) {
	tests := []struct{ data, encoding, want string }{
		{"José", "gbk", "José"},
		{"\xef\xbb\xbfJosé", "", "José"},
		{"\xff\xfeJ\x00\xe9\x00", "gbk", "Jé"},
		{"Jos\xe9", "", "Jos\xe9"},
		{"Jos\xe9", "windows-1252", "José"},
		{"\xc3\xd4\xb9\xac", "gbk", "迷宫"},
	}
	for _, test := range tests {
		if got := string(Decode([]byte(test.data), test.encoding)); got != test.want {
			t.Errorf("Decode(%q, %q) = %q, want %q", test.data, test.encoding, got, test.want)
		}
	}
}
