package course

import (
	"slices"
	"strings"
	"testing"
)

func TestAMarkIsWrittenAsTheFileIs(t *testing.T) {
	mark := must(ParseMark("", "bfs", "-2.5", `=no "tests"`, "", ""))
	for name, c := range map[string]struct{ before, encoding, added string }{
		"columns to add": {"Marks of 2030\r\n\r\nName;Points;Seen by;\r\nann;1,5;\"both\";\r\nName;Points;Seen by\r\nTotal;1,5\r\n;;\r\n", "",
			"Marks of 2030\r\n\r\nName;Points;Seen by;entry;reason\r\nann;1,5;\"both\";\r\nName;Points;Seen by;entry;reason\r\nTotal;1,5\r\n;-2,5;;bfs;\"'=no \"\"tests\"\"\"\r\n;;\r\n"},
		"no last line end":  {"reason\tentry\tpoints", "", "reason\tentry\tpoints\n\"'=no \"\"tests\"\"\"\tbfs\t-2.5"},
		"a stated encoding": {"entry,points,reason\nZo\xeb,1,\n", "windows-1252", "\uFEFFentry,points,reason\nZoë,1,\nbfs,-2.5,\"'=no \"\"tests\"\"\"\n"},
	} {
		if got := must(MarksFile{"m.csv", []byte(c.before), c.encoding}.Add(mark)); string(got) != c.added {
			t.Errorf("%s: got\n%q, want\n%q", name, got, c.added)
		}
	}
}

func TestCorrectingAMarkChangesOnlyItsCells(t *testing.T) {
	f := MarksFile{Name: "m.csv", Data: []byte("student,points,reason,note\nann, (2.50) ,style,ask her\nbo,1,twice\nbo,1,twice\n")}
	rows := must(f.Rows())
	f.Data = must(f.Replace(rows[0], must(ParseMark("", "", "-2.5", "naïve", "1", ""))))
	f.Data = must(f.Replace(rows[2], Mark{}))
	if want := "\uFEFFstudent,points,reason,note,days_late\nann, (2.50) ,naïve,ask her,1\nbo,1,twice\nbo,,\n"; string(f.Data) != want {
		t.Errorf("got\n%q, want\n%q", f.Data, want)
	}
	if now := must(f.Rows()); len(now) != 2 || now[0].Key == rows[0].Key || now[1].Key != rows[1].Key || rows[1].Key == rows[2].Key {
		t.Errorf("the rows were %v, and are %v", rows, now)
	}
	if _, err := f.Add(Mark{Student: "Total", Points: 1}); err == nil {
		t.Error("a row that would be skipped was written")
	}
}

func TestAReasonThatLooksLikeAFormulaIsReadBack(t *testing.T) {
	for reason, cell := range map[string]string{"good;-2 for style": `"good;'-2 for style"`, `"=a" is wrong`: `"""'=a"" is wrong"`, "@x;=y": `"'@x;'=y"`, "it's": "it's"} {
		f := MarksFile{Name: "m.csv", Data: []byte("entry,reason")}
		f.Data = must(f.Add(must(ParseMark("", "bfs", "", reason, "", ""))))
		if got := must(f.Rows())[0].Reason; got != reason || string(f.Data) != "entry,reason\nbfs,"+cell {
			t.Errorf("%q is written as %q, and read as %q", reason, f.Data, got)
		}
	}
}

func TestAMarksFileNeverGetsASecondEncoding(t *testing.T) {
	f := MarksFile{Name: "m.csv", Data: []byte("entry;points;reason\r\nbfs;1;Tr\xe8s bien\r\n")}
	for _, m := range []Mark{{Entry: "Zoë", Points: 1}, {Entry: "bfs", Reason: "schön"}} {
		if data, err := f.Add(m); err == nil || !strings.Contains(err.Error(), "set encoding") {
			t.Errorf("adding %v gives %q, %v", m, data, err)
		}
	}
	row := must(f.Rows())[0]
	if got := must(f.Replace(row, Mark{Points: 2, Reason: row.Reason})); string(got) != "entry;points;reason\r\nbfs;2;Tr\xe8s bien\r\n" {
		t.Errorf("other points give %q", got)
	}
}

// A mark that is added is read back after all the others, and taking it back leaves those.
func FuzzAddMark(f *testing.F) {
	for _, save := range savings(f) {
		f.Add([]byte(save("Student;Points;Reason\n\"Élève \"\"One\"\"\";2,5;late\n")), "a;\"b\",\n-é")
	}
	values := func(f MarksFile) (all []string) {
		for _, r := range must(f.Rows()) {
			all = append(all, strings.Join(r.Values(), "\x00"))
		}
		return all
	}
	f.Fuzz(func(t *testing.T, data []byte, reason string) {
		before := MarksFile{Name: "m.csv", Data: data}
		m, err := ParseMark("", "bfs", "1.125", reason, "2", "")
		after := before
		if err == nil {
			after.Data, err = before.Add(m)
		}
		if err != nil {
			return
		}
		if got := values(after); !slices.Equal(got, append(values(before), strings.Join(m.Values(), "\x00"))) {
			t.Fatalf("%q became %q", data, after.Data)
		}
		rows := must(after.Rows())
		if after.Data = must(after.Replace(rows[len(rows)-1], Mark{})); !slices.Equal(values(after), values(before)) {
			t.Fatalf("%q came back as %q", data, after.Data)
		}
	})
}
