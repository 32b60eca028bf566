package course

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// savings returns the ways in which programs save one text.
func savings(t testing.TB) map[string]func(string) string {
	in := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			encoded, err := e.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
	}
	return map[string]func(string) string{
		"UTF-8":           in(unicode.UTF8),
		"BOM":             in(unicode.UTF8BOM),
		"UTF-16LE":        in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":        in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"title":           func(text string) string { return "\"Maze\" project, spring; all\n\n" + text },
	}
}

func summary(members []Member) string {
	var parts []string
	for _, m := range members {
		percent := "none"
		if m.Percent != nil {
			percent = fmt.Sprint(*m.Percent)
		}
		parts = append(parts, m.Student+"|"+m.Entry+"|"+percent)
	}
	return strings.Join(parts, " / ")
}

func TestRosterAsSaved(t *testing.T) {
	const want = "Élève, One|bfs|87.5 / Student Two||none"
	for _, text := range []string{
		"student,entry,percent\n\"Élève, One\",bfs,87.5\nStudent Two,,\n",
		"sep=;\nSTUDENT;Entry;Percent (%)\nÉlève, One;bfs;87,5 %\n;;\nStudent Two\n",
		"Student\tEntry\t%\nÉlève, One\tbfs\t87,50\n\nStudent\u00A0Two\t\t\n",
		",Percent, Entry ,Notes,Student Name,\n,\"87,5%\",bfs,\"two\nlines\", \"Élève, One\" ,\n,,,,Student  Two,\n",
	} {
		for form, save := range savings(t) {
			members, err := ReadRoster("roster.csv", []byte(save(text)))
			if got := summary(members); err != nil || got != want {
				t.Errorf("%s of %q: got %s, %v", form, text, got, err)
			}
		}
	}
}

func TestListsWithoutEntriesAndExports(t *testing.T) {
	for text, want := range map[string]string{
		"student\nÉlève One\nTwo\n":      "Élève One||none / Two||none",
		"Students\n\nName,Note\nOne,x\n": "One||none",
		"Student,ID,SIS User ID,SIS Login ID,Section,Maze (7)\n,,,,,Manual Posting\n    Points Possible,,,,,100\n\"One, Élève\",101,s1,e1,A,\n" +
			"\"Same, Name\",102,s2,n1,A,\n\"Same, Name\",103,s3,n2,A,\n\"Student, Test\",999,,f00,A,\n": "One, Élève||none / n1||none / n2||none",
		"LastName,FirstName,ID,Section\nPoints Possible,,,\nOne,Élève,101,A\n":                                                                                                          "Élève One||none",
		"Student,ID,SIS Login ID,Section,Maze (7)\n,,,,Manual\n    Puntos posibles,,,,100\nOne,101,e1,A,\nBy Hand,,,,\n":                                                                "One||none / By Hand||none",
		"name,canvas_user_id,login_id,sections,group_name\n\"One, Élève\",101,e1,A,Red\n":                                                                                               "One, Élève|Red|none",
		"Identifier,\"Full name\",\"Email address\",Status,Group,Grade\n\"Participant 1\",\"Élève One\",e@example.org,,Red,\n\"Participant 2\",Two,t@example.org,,\"Default group\",\n": "Élève One|Red|none / Two||none",
		"\"First name\",\"Last name\",\"Email address\",Groups\nÉlève,One,e@example.org,\"Monday, Red\"\n":                                                                              "Élève One||none",
	} {
		for form, save := range savings(t) {
			members, err := ReadRoster("roster.csv", []byte(save(text)))
			if got := summary(members); err != nil || got != want {
				t.Errorf("%s of %q: got %s, %v", form, text, got, err)
			}
		}
	}
}

func TestAnUpdatedRosterReadsBack(t *testing.T) {
	changes := []Member{{Student: "two", Entry: "a;b, \"c\""}, {Student: "=New", Percent: new(0.5)}, {Student: "One", Unstated: true}}
	for text, want := range map[string]string{
		"Student;Note\nOne;kept\nTwo\nGone;\n":             "One||none / Two|a;b, \"c\"|none / =New||0.5",
		"entry\tpercent\tname\nx\t87,5\tOne\ny\t90\tTwo\n": "One|x|87.5 / Two|a;b, \"c\"|90 / =New||0.5",
	} {
		for form, save := range savings(t) {
			updated, errUpdate := UpdateRoster("r.csv", []byte(save(text)), changes, []string{"gone"})
			members, err := ReadRoster("r.csv", updated)
			if got := summary(members); errUpdate != nil || got != want || strings.Contains(text, "kept") != strings.Contains(string(updated), "kept") {
				t.Errorf("%s of %q: got %s from %q, %v, %v", form, text, got, updated, errUpdate, err)
			}
			if again, _ := UpdateRoster("r.csv", updated, changes, nil); string(again) != string(updated) {
				t.Errorf("%s of %q: a second update gave %q", form, text, again)
			}
		}
	}
}

func TestRosterLinesAndSmallPercentages(t *testing.T) {
	members, err := ReadRoster("roster.csv", []byte("Title\r\nstudent,entry,percent,note\r\n'=One,a,0.5%,\"x\r\ny\"\r\nTwo,a,０％\r\nAverage,,40\r\n"))
	if err != nil || summary(members) != "=One|a|0.5 / Two|a|0" || members[0].Line != 3 || members[1].Line != 5 {
		t.Errorf("got %+v, %v", members, err)
	}
}

func TestRosterKeepsQuotesAndBytesWithinNames(t *testing.T) {
	members, err := ReadRoster("r.csv", []byte("student;entry;percent\nOne \"Jack\" Example;a;87,5\xa0%\nRos\xe9;b\nRos\xe8;c\n"))
	if got := summary(members); err != nil || got != "One \"Jack\" Example|a|87.5 / Ros\xe9|b|none / Ros\xe8|c|none" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALongCellIsCut(t *testing.T) {
	members, err := ReadRoster("r.csv", []byte("student,entry\n"+strings.Repeat("é", 1<<20)+",a"))
	if got := summary(members); err != nil || got != strings.Repeat("é", 300)+"...|a|none" {
		t.Errorf("got %.400q, %v", got, err)
	}
}

// BenchmarkHostileSheets reports the bytes allocated for each byte of input.
func BenchmarkHostileSheets(b *testing.B) {
	const header = "Student,ID,Entry,A (1)\n"
	for name, unit := range map[string]string{"commas": ",", "empty rows": ",\n", "quotes": `" ,`, "short rows": "a,1\n", "one name": "a ﷺ", "wide rows": "a,1" + strings.Repeat(",", 1000) + "\n"} {
		data := []byte(header + strings.Repeat(unit, (maxFileBytes-len(header))/len(unit)))
		b.Run(name, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				ReadRoster("r.csv", data)
				fill(data, "", nil)
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(2*b.N*len(data)), "allocated/input")
		})
	}
}

func TestRosterErrors(t *testing.T) {
	const header = "student,entry,percent\n"
	for text, want := range map[string]string{
		"":                                        "r.csv: found no header row; a roster begins with the line student,entry",
		"One,bfs\n":                               "found no header row",
		header:                                    "lists no students",
		"student,entry,Entry\nOne,a,b":            `r.csv:1: there are two columns "entry"`,
		header + "One,a,90\nONE,b,80":             `r.csv:3: student "ONE" is already on line 2`,
		header + ",a,90":                          "r.csv:2: the student's name is missing",
		header + "One,a,B+":                       `r.csv:2: percent "B+" is not a number`,
		header + "One,a,NaN":                      `"NaN" is not a number`,
		header + "One,a,875":                      "from 0 to 200",
		header + "One,a,87,5":                     `r.csv:2: "5" lies beyond the header's last column`,
		"student,entry,percent,\nOne,a,87,5":      `r.csv:2: "5" lies beyond the header's last column`,
		header + "One,a,0.85\nTwo,b,1.02":         `r.csv:2: percent "0.85" may be a fraction of 1`,
		header + "One,a,85%\nTwo,b,0.9":           `r.csv:3: percent "0.9" may be a fraction of 1`,
		header + "\"One,a,90\n\"Two\",b,80\n":     "r.csv:2: a quotation mark opens",
		"PK\x03\x04":                              "save the sheet as CSV",
		"s\x00t\x00":                              "UTF-16 without a byte order mark",
		header + "\"Jack\" One,a":                 "r.csv:2: a quotation mark opens",
		header + strings.Repeat(",", 1<<20):       "r.csv:2: the row has more than the limit of 50,000 columns",
		header + strings.Repeat("\"\n\",", 1<<20): "limit of 50,000 columns",
		header + strings.Repeat("a\n", maxRows+1): "limit of 100,000 rows",
		strings.Repeat(",", maxFileBytes+1):       "limit of 8 MiB",
	} {
		if _, err := ReadRoster("r.csv", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestSafeCell(t *testing.T) {
	for text, want := range map[string]string{
		"":            "",
		"Student One": "Student One",
		"-50":         "-50",
		"a-b; -c":     "a-b; -c",
		"=1+1":        "'=1+1",
		"+1":          "'+1",
		"-1+1":        "'-1+1",
		"@SUM(A1)":    "'@SUM(A1)",
		"＝1":          "'＝1",
		"\t=1":        " '=1",
		"a;=1\n=2":    "a;'=1\n'=2",
		"\x1B[2J":     " [2J",
	} {
		if got := SafeCell(text); got != want {
			t.Errorf("SafeCell(%q) = %q, want %q", text, got, want)
		}
	}
}
