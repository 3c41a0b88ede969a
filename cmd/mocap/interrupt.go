package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"example.com/mocap/internal/safefile"
)

const exitInterrupted = 130

// errInterrupted is context.Canceled in a user's words.
var errInterrupted error = interruption{}

type interruption struct{}

func (interruption) Error() string { return "interrupted" }
func (interruption) Unwrap() error { return context.Canceled }

// unsavedWork is held by a command that has something to save on Ctrl-C.
var unsavedWork sync.Mutex

// interruptible returns a context that Ctrl-C cancels. A command that does not
// return soon after is ended, with its temporary files removed. Only a second
// Ctrl-C ends one that holds unsavedWork.
func interruptible() context.Context {
	const grace = 500 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		overdue := make(chan struct{})
		go func() {
			time.Sleep(grace)
			unsavedWork.Lock()
			time.Sleep(grace) // for the message that follows a save
			close(overdue)
		}()
		select {
		case <-signals:
		case <-overdue:
		}
		safefile.Abandon()
		fmt.Fprintln(os.Stderr, "mocap:", errInterrupted)
		os.Exit(exitInterrupted)
	}()
	return ctx
}
