package card

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/event/eventtest"
)

const subject = event.Subject("card:c")

func fold(t *testing.T, l eventtest.Log) Card {
	t.Helper()
	return eventtest.Fold(t, l, (*Card).Apply)
}

// created returns the log of a new card.
func created(t *testing.T, c Content) eventtest.Log {
	t.Helper()
	return eventtest.Log{}.Write(t, "owner", subject, Created{Content: c})
}

// everyField returns content in which each field, whichever there are, has a value made from word.
func everyField(t *testing.T, word string) Content {
	t.Helper()
	var c Content
	for field, value := range reflect.ValueOf(&c).Elem().Fields() {
		switch target := value.Addr().Interface().(type) {
		case *string:
			*target = word + field.Name
		case *int:
			*target = len(word)
		case *[]string:
			*target = []string{word + strings.ToLower(field.Name)}
		case *map[string]string:
			*target = map[string]string{"key": word}
		case *map[string]SourceRole:
			*target = map[string]SourceRole{"design": {Role: Optional, Why: word}}
		default:
			t.Fatalf("this test cannot fill in %s", field.Name)
		}
	}
	return c
}

func TestEveryFieldIsCreatedEditedAndDescribed(t *testing.T) {
	first, second := everyField(t, "a"), everyField(t, "bb")
	log := created(t, first)
	if got := fold(t, log).Content(); !reflect.DeepEqual(got, first) {
		t.Errorf("created %+v, want %+v", got, first)
	}

	change := fold(t, log).ChangeTo(second)
	edited := fold(t, log.Write(t, "owner", subject, change))
	if got := edited.Content(); !reflect.DeepEqual(got, second) {
		t.Errorf("edited to %+v, want %+v", got, second)
	}
	if again := edited.ChangeTo(second); !again.Empty() {
		t.Errorf("the same edit again is %+v", again)
	}
	if parts, fields := strings.Count(change.describe(), "; ")+1, reflect.TypeFor[Content]().NumField(); parts != fields {
		t.Errorf("%q tells of %d fields, and %d changed", change.describe(), parts, fields)
	}
}

func TestEveryKeyOfAPatchReachesTheContent(t *testing.T) {
	want := everyField(t, "a")
	want.Sources = []string{"design"}
	data, _ := json.Marshal(want)
	var p Patch
	if err := json.Unmarshal(data, &p); err != nil {
		t.Fatal(err)
	}
	got := reflect.ValueOf(p.Onto(Blank()))
	for field := range reflect.TypeFor[Patch]().Fields() {
		if value := got.FieldByName(field.Name).Interface(); !reflect.DeepEqual(value, reflect.ValueOf(want).FieldByName(field.Name).Interface()) {
			t.Errorf("%s is %v", field.Name, value)
		}
	}
}

func TestConcurrentEditsMergeListsAndKeepBothValuesUntilSettled(t *testing.T) {
	base := created(t, everyField(t, "a"))
	ours := base.Write(t, "us", subject, fold(t, base).ChangeTo(everyField(t, "bb")))
	theirs := base.Write(t, "them", subject, fold(t, base).ChangeTo(everyField(t, "ccc")))
	merged := ours.Merge(theirs)
	c := fold(t, merged)

	for field, value := range reflect.ValueOf(c.Content()).Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		conflicted := slices.ContainsFunc(c.Conflicts(), func(c event.Conflict) bool { return strings.HasPrefix(c.Field, key) && len(c.Values) == 2 })
		switch {
		case value.Kind() == reflect.Slice:
			if value.Len() != 2 || conflicted {
				t.Errorf("%s merged to %v", key, value)
			}
		case !conflicted && key != "extra": // What another tool knew is nobody's to settle.
			t.Errorf("%s hides a conflict", key)
		}
	}

	// Writing the shown values again settles all of them.
	data, _ := json.Marshal(c.Content())
	var p Patch
	if err := json.Unmarshal(data, &p); err != nil {
		t.Fatal(err)
	}
	settled := fold(t, merged.Write(t, "owner", subject, c.Edit(p, c.Content())))
	if left := settled.Conflicts(); len(left) > 0 || settled.Revision() != c.Revision() {
		t.Errorf("settling left %+v", left)
	}
}

// The release wrote these two digests, and events hold such digests for good.
func TestDigestsAreThoseOfFormat1(t *testing.T) {
	c := Content{
		Title: "Limit <keys>", Purpose: "p", WhyNow: "w", Constraints: []string{"c"}, Acceptance: []string{"a"},
		Parent: "p1", DependsOn: []string{"d1"}, Paths: []string{"x/"}, Checks: []string{"true"}, Tier: "t", Integration: "i",
		Priority: 1, Labels: []string{"l"}, Sources: []string{"s"}, SourceRoles: map[string]SourceRole{"s": {Required, "y"}},
		Aliases: []string{"old"}, ManifestRevision: "r", Extra: map[string]string{"k": "v"},
	}
	if got := c.Revision(); got != "1767c7372f5993b7" {
		t.Errorf("the revision is %s", got)
	}
	if got := c.contract(); got != "8e7f63664d4cf745" {
		t.Errorf("the contract is %s", got)
	}
}
