using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using Playprint.Runtime;
using static Checks;

static class Lifetimes
{
    public static void DisposalInAnyOrderFreesAllAndBreaksNothing()
    {
        foreach (Game sample in Game.All())
        foreach (int[] order in Orders(Enumerable.Range(0, sample.Parts.Length).ToArray()))
        {
            var game = (Game)Activator.CreateInstance(sample.GetType());
            NativeObject[] parts = game.Parts;
            bool lastLives = true;
            foreach (int part in order)
            {
                parts[part].Dispose();
                parts[part].Dispose();
                lastLives &= part != parts.Length - 1;
                if (lastLives) Expect(!HandleOf(game.Parts[0]).IsClosed, "the model lives on");
                if (lastLives) game.UseLast();
                else Throws<ObjectDisposedException>(game.UseLast);
            }
            Expect(parts.All(part => HandleOf(part).IsClosed), "all is freed");
        }
    }

    public static void ADisposedModelMakesNothingMoreButItsProfilesDo()
    {
        var game = new CardGame();
        game.Model.Dispose();
        Throws<ObjectDisposedException>(() => game.Model.CreateProfile(), "Model");
        game.Profile.Spawn().Act(game.Decision);
    }

    public static void WhatIsForgottenIsFreedByTheCollector()
    {
        SafeHandle[] models = null;
        // Mono takes any stale word on a living thread's stack for a reference.
        Together(() => models = Game.All().Select(game => HandleOf(game.Parts[0])).ToArray());
        foreach (SafeHandle model in models) model.Dispose();
        for (int round = 0; round < 100 && !models.All(model => model.IsClosed); round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Thread.Sleep(1);
        }
        Expect(models.All(model => model.IsClosed), "each model goes with its last session");
    }

    public static void OneThreadMaySaveWhileAnotherLearns()
    {
        var game = new CardGame();
        Together(
            () => { for (int frame = 0; frame < 500; frame++) game.Frame(frame); },
            () => { for (int i = 0; i < 100; i++) game.Model.LoadProfile(game.Profile.Save()); });
        var alone = new CardGame();
        for (int frame = 0; frame < 500; frame++) alone.Frame(frame);
        Expect(game.Profile.Save().SequenceEqual(alone.Profile.Save()), "the same is learned");
    }

    public static void DisposalWaitsForACallOnAnotherThread()
    {
        var game = new PathGame();
        int calls = 0;
        Together(
            () => Throws<ObjectDisposedException>(() =>
            {
                for (; ; Interlocked.Increment(ref calls)) game.UseLast();
            }),
            () =>
            {
                SpinWait.SpinUntil(() => Volatile.Read(ref calls) > 10, TimeSpan.FromSeconds(10));
                foreach (NativeObject part in game.Parts) part.Dispose();
            });
        Expect(HandleOf(game.Model).IsClosed, "all is freed");
    }

    static SafeHandle HandleOf(NativeObject part) => (SafeHandle)typeof(NativeObject)
        .GetProperty("Handle", BindingFlags.NonPublic | BindingFlags.Instance).GetValue(part);

    static IEnumerable<int[]> Orders(int[] items) => items.Length == 1
        ? new[] { items }
        : items.SelectMany(first => Orders(items.Where(each => each != first).ToArray())
            .Select(rest => new[] { first }.Concat(rest).ToArray()));

    static void Together(params Action[] tasks)
    {
        Exception failure = null;
        Thread[] threads = tasks.Select(task => new Thread(() =>
        {
            try { task(); }
            catch (Exception error) { failure = error; }
        })).ToArray();
        foreach (Thread thread in threads) thread.Start();
        foreach (Thread thread in threads) thread.Join();
        if (failure != null) throw new Exception("a thread failed", failure);
    }
}
