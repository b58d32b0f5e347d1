//go:build unix

package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"
)

// A target bounds a command's time by the floor's, and by Taskwarrior's.
type target struct {
	floors, faster float64
}

func targetOf(work string) target {
	switch work {
	case workShow, workReady, workSearch, workCommon:
		return target{7, 40}
	case workCreate, workNote:
		return target{14, 20}
	case workOrient, workHook:
		return target{floors: 12}
	case workRecall, workPrompt:
		return target{floors: 12}
	case workTool:
		return target{floors: 6}
	case workUnlinked:
		return target{floors: 4}
	}
	return target{floors: 20}
}

const (
	mostGrowth   = 1.5
	mostMemory   = 40 // MiB
	mostOverhead = 1000
)

func ms(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%.0f", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f", d.Seconds()*1000)
}

// judged writes a figure, in bold if it misses its target.
func judged(figure float64, met bool) string {
	if met {
		return fmt.Sprintf("%.1f", figure)
	}
	return fmt.Sprintf("**%.1f**", figure)
}

// within writes the ratio of two times, which should be at most limit.
func within(a, b time.Duration, limit float64) string {
	ratio := float64(a) / float64(b)
	return judged(ratio, ratio <= limit)
}

func (r *results) print(w io.Writer) {
	row := func(cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
	head := func(cells ...string) {
		fmt.Fprintln(w)
		row(cells...)
		fmt.Fprintln(w, "|---|"+strings.Repeat("--:|", len(cells)-1))
	}
	floor := r.floor.median()
	fmt.Fprintf(w, "%s, %s/%s, %d cores. The floor is %s ms. Bold figures miss their target.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), ms(floor))

	head(fmt.Sprint("At ", r.options.large, " cards"), "ms", "× floor", "after upkeep", "target",
		fmt.Sprint("× ", r.options.small, " cards"), fmt.Sprint("× with ", busyEvents, " events"), "peak MiB")
	for _, t := range r.large {
		limit := targetOf(t.name).floors
		small := r.small.named(t.name).median()
		peak := float64(t.peak) / (1 << 20)
		row(t.name, ms(t.median()), within(t.median(), floor, limit), within(r.packed.named(t.name).median(), r.packedFloor.median(), limit),
			fmt.Sprint(limit), within(t.median(), small, mostGrowth), within(r.busy.named(t.name).median(), small, mostGrowth),
			judged(peak, peak <= mostMemory))
	}

	shared := []string{workShow, workReady, workSearch, workCreate, workNote}
	compare := func(name string, cell func(work string) string) {
		cells := []string{name}
		for _, work := range shared {
			cells = append(cells, cell(work))
		}
		row(cells...)
	}
	head(append([]string{"Medians in ms"}, shared...)...)
	compare(fmt.Sprint("Dipper, ", r.options.small, " cards"), func(work string) string { return ms(r.small.named(work).median()) })
	for _, p := range r.peers {
		compare(p.name, func(work string) string { return ms(p.trials[work].median()) })
	}
	if r.taskwarrior != nil {
		compare(fmt.Sprint("Times faster than Taskwarrior, ", r.options.large, " cards"), func(work string) string {
			times := float64(r.taskwarrior.trials[work].median()) / float64(r.large.named(work).median())
			return judged(times, times >= targetOf(work).faster)
		})
	}

	if r.wide != nil {
		status := r.gitStatus.median()
		head(fmt.Sprintf("With %d files (`git status`: %s ms)", r.files, ms(status)), "ms", "on top, × `git status`")
		for _, t := range r.wide {
			row(t.name, ms(t.median()), within(t.median()-r.large.named(t.name).median(), status, mostGrowth))
		}
	}

	head("Importing, in ms", "`dipper import`", "`task import`", "ratio", "Dipper, with a first list", "Taskwarrior, with a first list")
	for _, in := range r.intakes {
		ours := in.dipper.median()
		theirs := in.taskwarrior.median()
		if listed := ms(ours + in.dipperList.median()); theirs == 0 {
			row(in.name, ms(ours), "", "", listed, "")
		} else {
			row(in.name, ms(ours), ms(theirs), within(ours, theirs, 1), listed, ms(theirs+in.taskwarriorList.median()))
		}
	}

	fmt.Fprintf(w, "\n- Rebuilding the index takes %.1f s at %d cards and %.1f s at %d.",
		r.rebuildSmall.Seconds(), r.options.small, r.rebuildLarge.Seconds(), r.options.large)
	if imported := r.intakes[len(r.intakes)-1].taskwarrior.median(); imported > 0 {
		fmt.Fprintf(w, " That is %s times `task import`.", within(r.rebuildLarge, imported, 1))
	}
	fmt.Fprintf(w, "\n- Packed by upkeep, the store takes %s KB an event beyond its text.\n", judged(float64(r.overhead)/1000, r.overhead <= mostOverhead))
}
