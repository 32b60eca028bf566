package clics

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

type line struct {
	Type, ID, Token string
	Data            json.RawMessage
}

func linesOf(feed string) (lines []line) {
	for text := range strings.Lines(feed) {
		if text != "\n" {
			lines = append(lines, decode[line](text))
		}
	}
	return lines
}

func (u user) feed(since string) []line {
	return linesOf(u.get("event-feed?stream=false&since_token=" + since).body)
}

// replay returns the last state of each object by its path, and checks that none refers to a later one.
func replay(t *testing.T, lines []line) map[string]string {
	t.Helper()
	objects := map[string]string{}
	for _, l := range lines {
		properties := decode[map[string]any](string(l.Data))
		for property, collection := range map[string]string{"team_id": "teams", "from_team_id": "teams", "to_team_id": "teams", "problem_id": "problems",
			"language_id": "languages", "submission_id": "submissions", "judgement_type_id": "judgement-types", "reply_to_id": "clarifications"} {
			if target, refers := properties[property].(string); refers && objects[collection+"/"+target] == "" {
				t.Errorf("%s comes before its %s", l.Data, property)
			}
		}
		objects[strings.TrimSuffix(l.Type+"/"+l.ID, "/")] = string(l.Data)
	}
	return objects
}

// objects returns all that the other endpoints show, as replay does.
func (u user) objects() map[string]string {
	objects := map[string]string{"contest": strings.TrimSpace(u.get("../contest").body), "state": strings.TrimSpace(u.get("state").body)}
	for _, name := range []string{"judgement-types", "languages", "problems", "teams", "submissions", "judgements", "clarifications"} {
		for _, o := range decode[[]json.RawMessage](u.get(name).body) {
			objects[name+"/"+string(decode[identified](string(o)).ID)] = string(o)
		}
	}
	return objects
}

func (u user) rows() string {
	return string(decode[struct{ Rows json.RawMessage }](u.get("scoreboard").body).Rows)
}

// bestScores ranks as the ICPC tools do.
func bestScores(objects map[string]string) map[id]float64 {
	best := map[id]float64{}
	for path, data := range objects {
		if name, found := strings.CutPrefix(path, "judgements/"); found {
			team := decode[struct {
				ID id `json:"team_id"`
			}](objects["submissions/"+name]).ID
			best[team] = max(best[team], decode[struct{ Score float64 }](data).Score)
		}
	}
	return best
}

func TestAContestFromStartToExport(t *testing.T) {
	f := serve(t, "public")
	visitor, staff := f.visitor(), f.account("staff", live.Staff)
	steady, late, fickle := f.account("steady", live.Entrant), f.account("late", live.Entrant), f.account("fickle", live.Entrant)
	team := func(u user) id { return id(live.TeamID(u.name)) }
	// Each user follows the feed by its tokens, and must end with what the endpoints say.
	followed := map[user][]line{visitor: visitor.feed(""), staff: staff.feed(""), steady: steady.feed(""), late: late.feed("")}
	catchUp := func() {
		t.Helper()
		for u, lines := range followed {
			f.eventually("the feed of "+u.name+" to match the endpoints", func() bool {
				lines = append(lines, u.feed(lines[len(lines)-1].Token)...)
				return maps.Equal(replay(t, lines), u.objects())
			})
			followed[u] = lines
		}
	}
	longer := optimal
	longer.Data = append(slices.Clone(optimal.Data), "# a longer source\n"...)
	steady.handIn(longer)
	fickle.handIn(optimal)
	fickle.handIn(wrong)
	late.handIn(wrong)
	question := decode[identified](late.post("clarifications", `{"text":"why?"}`).body).ID
	staff.post("clarifications", `{"text":"because","reply_to_id":"`+string(question)+`"}`)
	f.advance(time.Hour + time.Minute)
	catchUp()

	rows, objects := visitor.rows(), steady.objects()
	hidden := late.handIn(optimal)
	for _, u := range []user{visitor, steady, late} {
		if u.rows() != rows {
			t.Errorf("the frozen scoreboard of %q went from %s to %s", u.name, rows, u.rows())
		}
	}
	for _, u := range []user{visitor, steady} {
		if news := u.feed(followed[u][len(followed[u])-1].Token); len(news) > 0 {
			t.Errorf("the frozen feed of %q has %s", u.name, news)
		}
	}
	if !maps.Equal(steady.objects(), objects) || steady.get("submissions/"+hidden).StatusCode != 404 {
		t.Error("an endpoint shows through the freeze")
	}
	order := func(u user) []id { return convert(decode[[]row](u.rows()), func(r row) id { return r.TeamID }) }
	if got := order(visitor); !slices.Equal(got, []id{team(steady), team(fickle), team(late)}) {
		t.Errorf("the frozen order is %s", visitor.rows())
	}
	final := []id{team(late), team(steady), team(fickle)}
	if !slices.Equal(order(staff), final) {
		t.Errorf("staff see %s", staff.rows())
	}
	provisional := bestScores(staff.objects())
	catchUp()

	f.stop()
	f.start()
	f.advance(time.Hour)
	f.publish()
	catchUp()
	f.stop()
	var saved strings.Builder
	check(WriteFeed(&saved, must(live.ReadArchive(f.dir, live.Options{}))))
	for _, lines := range [][]line{followed[visitor], linesOf(saved.String())} {
		objects := replay(t, lines)
		best := bestScores(objects)
		if best[final[0]] <= best[final[1]] || best[final[1]] <= 0 || best[final[2]] != 0 || best[final[0]] == provisional[final[0]] {
			t.Errorf("the best scores are %v, want the final ones in the order %v", best, final)
		}
		if !regexp.MustCompile(`"finalized":"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+00:00"`).MatchString(objects["state"]) {
			t.Errorf("the last state is %s", objects["state"])
		}
	}
}

func TestTheFeedResumesFollowsAndEnds(t *testing.T) {
	f := serve(t, "public")
	u := f.account("follower", live.Entrant)
	u.handIn(wrong)
	all := u.feed("")
	for i, l := range all {
		if rest := u.feed(l.Token); !slices.EqualFunc(rest, all[i+1:], func(a, b line) bool { return a.Token == b.Token }) {
			t.Errorf("after line %d of %d come %d", i+1, len(all), len(rest))
		}
	}
	last := all[len(all)-1].Token
	for _, token := range []string{"x", "7", "1--1-", last + "0", last[:len(last)-4] + "0000"} {
		if r := u.get("event-feed?stream=false&since_token=" + token); r.StatusCode != 400 {
			t.Errorf("the token %q gets status %d", token, r.StatusCode)
		}
	}

	stream := u.open("GET", "event-feed?since_token="+last, "", "")
	defer stream.Body.Close()
	lines := bufio.NewScanner(stream.Body)
	if !lines.Scan() || lines.Text() != "" {
		t.Fatalf("an idle feed sends %q, want an empty line", lines.Text())
	}
	must(f.contest.Announce(live.Operator(), "news"))
	for lines.Scan() && lines.Text() == "" {
	}
	if !strings.Contains(lines.Text(), `"text":"news"`) {
		t.Fatalf("got %q, want the announcement", lines.Text())
	}
	check(f.contest.Registry().DisableAccount(live.Operator(), u.name))
	defer time.AfterFunc(time.Minute, func() { stream.Body.Close() }).Stop()
	for lines.Scan() {
	}
	if lines.Err() != nil {
		t.Errorf("the feed of a disabled account did not end: %v", lines.Err())
	}
}

func TestACorrectedMessageIsSentAgain(t *testing.T) {
	f := serve(t, "public")
	asker, reader := f.account("asker", live.Entrant), f.visitor()
	helper := must(f.contest.Registry().ByToken("helper", f.account("helper", live.Staff).token, ""))
	asker.post("clarifications", `{"text":"my secret trick?"}`)
	must(f.contest.AnswerEveryone(helper, "1", "Tricks?", "No, never."))
	feed := strings.Split(strings.TrimSpace(reader.get("event-feed?stream=false").body), "\n")
	last := decode[notification](feed[len(feed)-1]).Token

	check(f.contest.Correct(helper, "2", "Tricks?\nOr loops?", "Yes."))
	for _, restarted := range []bool{false, true} {
		if restarted {
			f.stop()
			f.start()
		}
		line := decode[struct{ Data clarificationText }](reader.get("event-feed?stream=false&since_token=" + last).body) // There is just one.
		object := decode[clarificationText](reader.get("clarifications/2").body)
		if want := (clarificationText{"2", "> Tricks?\n> Or loops?\n\nYes."}); line.Data != want || object != want {
			t.Errorf("the feed has %q and the endpoint %q, want %q", line.Data, object, want)
		}
	}
}

type clarificationText struct{ ID, Text string }

func TestACheatReadsAsAProgramThatStopped(t *testing.T) {
	need.Tool(t, "cc")
	f := serveWith(t, "public", "kind = 'keys'\nscoring.partial = true")
	explorer := strings.ReplaceAll(string(must(os.ReadFile("../../../testdata/keys/entries/depth-first/MazeSolver.h"))), "solveMaze", "explore")
	readers, twinOf := []user{f.visitor(), f.account("staff", live.Staff)}, map[string]string{}
	var last string
	for i, before := range []string{"", "int at[2]; getCurrentPosition(at); search(0, at[0], at[1]);", "explore();"} {
		handIn := func(name, stop string) string {
			u := f.account(fmt.Sprint(name, i), live.Entrant)
			return u.handIn(record.File{Name: "MazeSolver.h", Data: fmt.Appendf(nil, "#include <stdlib.h>\n%s\nvoid solveMaze() { %s %s; }\n", explorer, before, stop)})
		}
		cheat := handIn("first", "readMaze()")
		last = handIn("second", "exit(0x00)")
		twinOf[cheat] = last
	}
	compare := func(reader string, objects map[string]string) {
		t.Helper()
		type outcome struct {
			Type  string `json:"judgement_type_id"`
			Score float64
		}
		for cheat, twin := range twinOf {
			if got, want := decode[outcome](objects["judgements/"+cheat]), decode[outcome](objects["judgements/"+twin]); got != want || got.Type == "" {
				t.Errorf("%q reads %+v of a cheat, and %+v of its twin", reader, got, want)
			}
		}
	}
	for _, publish := range []bool{false, true} {
		if publish {
			f.advance(3 * time.Hour)
			f.publish()
		}
		for _, u := range readers {
			f.eventually("the feed to catch up", func() bool {
				objects := replay(t, u.feed(""))
				return objects["judgements/"+last] != "" && strings.Contains(objects["state"], `"finalized":"`) == publish
			})
			ranks := map[string]int{}
			for _, r := range decode[struct {
				Rows []struct {
					Rank int
					Team string `json:"team_id"`
				}
			}](u.get("scoreboard").body).Rows {
				ranks[r.Team+"-1"] = r.Rank
			}
			for cheat, twin := range twinOf {
				if ranks[cheat] != ranks[twin] || ranks[cheat] == 0 {
					t.Errorf("for %q a cheat has rank %d, and its twin %d", u.name, ranks[cheat], ranks[twin])
				}
			}
			for key, object := range replay(t, u.feed("")) {
				if strings.HasPrefix(key, "judgements/") && strings.TrimSpace(object) != strings.TrimSpace(u.get(key).body) {
					t.Errorf("for %q the feed has %s, and %s has %s", u.name, object, key, u.get(key).body)
				}
			}
			compare(u.name, u.objects())
			compare("the feed of "+u.name, replay(t, u.feed("")))
		}
	}
	f.stop()
	var saved strings.Builder
	check(WriteFeed(&saved, must(live.ReadArchive(f.dir, live.Options{}))))
	compare("the export", replay(t, linesOf(saved.String())))
}
