package words

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// monthOf returns the month that a folded word names, or 0.
func monthOf(word string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if strings.EqualFold(word, month.String()) {
			return month
		}
	}
	return 0
}

// asksOfMonth reports whether the word at i of a question is a month. May is one only
// with a capital or beside a number.
func asksOfMonth(question string, uses []use, i int) bool {
	if uses[i].word != "may" {
		return monthOf(uses[i].word) != 0
	}
	return i > 0 && question[uses[i].start] == 'M' || slices.ContainsFunc(uses[max(0, i-1):min(len(uses), i+2)], use.isNumber)
}

func (u use) isNumber() bool { return u.word[0] <= '9' }

// dayForms returns the spellings of a day of the month, such as 7, 07 and 7th, or
// nothing if word is none.
func dayForms(word string) []string {
	day, err := strconv.Atoi(strings.TrimRight(word, "stndrh"))
	if err != nil || day < 1 || day > 31 {
		return nil
	}
	ending := "th"
	if last := day % 10; last >= 1 && last <= 3 && day/10 != 1 {
		ending = [...]string{"st", "nd", "rd"}[last-1]
	}
	return []string{strconv.Itoa(day), fmt.Sprintf("%02d", day), strconv.Itoa(day) + ending}
}

// addDates lets a date in the question find its other spellings: 7 August also
// finds "Aug 7th" and 2023-08-07.
func (q *Question) addDates(question string, uses []use) {
	for i, u := range uses {
		term, known := q.byStem[u.stem]
		if !known || !asksOfMonth(question, uses, i) {
			continue
		}
		const short = 3
		q.addForms(term, u.word[:short])
		q.Terms[term].InDate = true
		q.Terms[term].month = fmt.Sprintf("%02d", int(monthOf(u.word)))
		q.byMonth[q.Terms[term].month] = term
		for _, beside := range uses[max(0, i-1):min(len(uses), i+2)] {
			if number, known := q.byStem[beside.stem]; known && beside.isNumber() {
				q.Terms[number].InDate = true
				q.addForms(number, dayForms(beside.word)...)
			}
		}
	}
}

// isMonthOfDate reports whether the word at start is the month of a date like 2023-08-07.
func isMonthOfDate(s string, start int) bool {
	from := start - len("2023-")
	to := from + len(time.DateOnly)
	if from < 0 || to > len(s) || s[start-1] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, s[from:to])
	return err == nil
}
