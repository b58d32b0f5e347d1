// Package sessions has the daily loop of an agent: [Orient] tells where the project
// stands, [Start] claims a card and returns its brief, [Checkpoint] saves progress
// and [Handoff] leaves the card to whoever comes next. It also has conversations,
// and what the hooks of agent clients do.
package sessions
