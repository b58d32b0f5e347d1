//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// A talker is a project whose home holds transcripts of Claude Code.
type talker struct {
	*project
	home  string
	files []string
	bytes int
	// clock is the time of the last line, and lines numbers them.
	clock time.Time
	lines int
	r     *rand.Rand
	words *rand.Zipf
}

// turnsEach makes a conversation about 460 KB long.
const turnsEach = 10

func newTalker(l *lab, conversations int) *talker {
	name := fmt.Sprint("talk", conversations)
	t := &talker{project: newProject(l, name, tasks(100), 0), home: filepath.Join(l.dir, name+"-home"), r: rand.New(rand.NewPCG(1, 2))}
	t.words = rand.NewZipf(t.r, 1.1, 4, 20000)
	t.clock = time.Now().Add(-time.Duration(conversations) * time.Hour)
	top, err := filepath.EvalSymlinks(t.checkout)
	l.check(err)
	folder := filepath.Join(t.home, ".claude", "projects", regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(top, "-"))
	log.Printf("writing %d transcripts", conversations)
	for i := range conversations {
		var transcript strings.Builder
		for range turnsEach {
			t.turn(&transcript)
		}
		t.files = append(t.files, filepath.Join(folder, fmt.Sprintf("%08x-0000-4000-8000-000000000000.jsonl", i)))
		t.bytes += transcript.Len()
		l.write(t.files[i], transcript.String())
	}
	return t
}

// speech has a few very common words and a long tail of rare ones, as real text does.
func (t *talker) speech(words int) string {
	common := strings.Fields(vocabulary)
	said := make([]string, words)
	for i := range said {
		n := int(t.words.Uint64())
		said[i] = common[n%len(common)]
		for n /= len(common); n > 0; n /= 26 {
			said[i] += string(rune('a' + n%26))
		}
	}
	return strings.Join(said, " ")
}

// turn writes a request, eight calls of tools and an answer. Most of its bytes are
// what the tools returned.
func (t *talker) turn(w io.Writer) {
	line := func(format string, args ...any) {
		t.lines++
		t.clock = t.clock.Add(time.Second)
		fmt.Fprintf(w, `{"isSidechain":false,%s,"uuid":"%032x","timestamp":%q,"cwd":%q,"version":"2.1.0","gitBranch":"main"}`+"\n",
			fmt.Sprintf(format, args...), t.lines, t.clock.UTC().Format(time.RFC3339Nano), t.checkout)
	}
	says := func(stop, block string) {
		line(`"type":"assistant","message":{"id":"msg_%d","role":"assistant","content":[%s],"stop_reason":%q,`+
			`"usage":{"input_tokens":12,"cache_read_input_tokens":40000,"output_tokens":300}}`, t.lines, block, stop)
	}
	call := func(tool, input, opening string, words int) {
		id := fmt.Sprint("toolu_", t.lines)
		says("tool_use", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input))
		output := opening + t.speech(words)
		line(`"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%q}]},`+
			`"toolUseResult":{"stdout":%[3]q}`, id, opening != "", output)
	}
	file := fmt.Sprintf(`{"file_path":"%s/pkg0/file%d.go"}`, t.checkout, t.r.IntN(20))
	line(`"type":"user","message":{"role":"user","content":%q}`, t.speech(40))
	says("tool_use", fmt.Sprintf(`{"type":"text","text":%q}`, t.speech(30)))
	for range 3 {
		call("Read", file, "", 580)
	}
	call("Bash", `{"command":"rg -n bucket ."}`, "", 200)
	call("Edit", file, "", 60)
	call("Bash", `{"command":"go test ./..."}`, "Exit code 1\nFAIL: ", 60)
	call("Edit", file, "", 60)
	call("Bash", `{"command":"go test ./..."}`, "", 20)
	says("end_turn", fmt.Sprintf(`{"type":"text","text":%q}`, t.speech(120)))
}

func (t *talker) dipper(args ...string) call {
	c := t.project.dipper(args...)
	c.env = []string{"HOME=" + t.home}
	return c
}

// talkTrials are those of one talker.
type talkTrials struct {
	enable, jq, recall, prompt, orient *trial
}

func (t *talker) trials() talkTrials {
	question := func() string { return "Why does the " + t.speech(6) + " fail?" }
	return talkTrials{
		enable: &trial{call: func(int) call {
			t.lab.check(os.RemoveAll(filepath.Join(filepath.Dir(t.store), "local", "conversations")))
			return t.dipper("conversation", "enable")
		}},
		jq:     &trial{call: func(int) call { return call{args: append([]string{"jq", "-c", ".type"}, t.files...)} }},
		recall: &trial{name: "`recall`", call: func(int) call { return t.dipper("recall", question()) }},
		prompt: &trial{name: "`hook prompt`", call: func(int) call {
			input := fmt.Sprintf(`{"session_id":"s","hook_event_name":"UserPromptSubmit","cwd":%q,"prompt":%q}`, t.checkout, question())
			return t.dipper("hook", "prompt", "--harness", "claude").reading([]byte(input))
		}},
		orient: &trial{name: "`orient`, with one new turn to read", call: func(int) call {
			t.addTurn()
			return t.dipper("orient")
		}},
	}
}

// addTurn makes the last conversation go on now.
func (t *talker) addTurn() {
	f, err := os.OpenFile(t.files[len(t.files)-1], os.O_APPEND|os.O_WRONLY, 0)
	t.lab.check(err)
	if err != nil {
		return
	}
	if now := time.Now(); now.After(t.clock) {
		t.clock = now
	}
	t.turn(f)
	t.lab.check(f.Close())
}

// measureConversations times the reading and the use of n conversations, and of a tenth as many.
func measureConversations(l *lab, n int, w io.Writer) {
	talker := newTalker(l, n)
	few, many := newTalker(l, max(1, n/10)).trials(), talker.trials()
	first := []*trial{few.enable, many.enable}
	if l.has("jq") {
		first = append(first, many.jq)
	}
	l.race("the first reading of transcripts", 3, first...)
	floor := &trial{call: func(int) call { return call{args: []string{l.floor}} }}
	l.race("Dipper with conversations", l.rounds, floor, few.recall, many.recall, few.prompt, many.prompt, few.orient, many.orient)
	if l.err != nil {
		return
	}

	peak := float64(many.enable.peak) / (1 << 20)
	fmt.Fprintf(w, "\n| %d conversations in %d MB | ms | ratio | target | × a tenth as many |\n|---|--:|--:|--:|--:|\n", n, talker.bytes/1e6)
	againstJq := "no jq"
	if many.jq.median() > 0 {
		againstJq = within(many.enable.median(), many.jq.median(), 3) + " × `jq`"
	}
	fmt.Fprintf(w, "| first reading | %s | %s; %s MiB | 3; 150 MiB | %s |\n",
		ms(many.enable.median()), againstJq, judged(peak, peak <= 150), within(many.enable.median(), few.enable.median(), 10))
	row := func(many, few *trial, growth float64) {
		fmt.Fprintf(w, "| %s | %s | %s × floor | 15 | %s |\n",
			many.name, ms(many.median()), within(many.median(), floor.median(), 15), within(many.median(), few.median(), growth))
	}
	row(many.recall, few.recall, 10)
	row(many.prompt, few.prompt, 10)
	row(many.orient, few.orient, 1.5)
}
