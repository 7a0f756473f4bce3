using System;
using Playprint.Runtime;
using static Checks;

static class Garbage
{
    const int WarmUp = 50, Frames = 300;

    public static object Kept;

    public static void GarbageIsNoticed() =>
        Expect(Allocated(frame => Kept = new byte[1]) >= Frames, "the bytes of each frame");

    public static void PathsMakeNoGarbage() => MakesNone(new PathGame().Frame);

    public static void DecisionsMakeNoGarbage() => MakesNone(new CardGame().Frame);

    public static void WatchesMakeNoGarbage() => MakesNone(new WatchGame().Frame);

    public static void BotsMakeNoGarbage() => MakesNone(new BotGame().Frame);

    public static void MatchesMakeNoGarbage()
    {
        const int Turns = 10;
        var game = new MatchGame();
        var matches = new StrategyMatch[(WarmUp + Frames) / Turns];
        for (int at = 0; at < matches.Length; at++) matches[at] = game.Start();
        MakesNone(frame =>
        {
            game.Match = matches[frame / Turns];
            game.Frame(frame % Turns);
            if (frame % Turns == Turns - 1) game.Match.Finish(1);
        });
    }

    static void MakesNone(Action<int> frame)
    {
        long bytes = Allocated(frame);
        Expect(bytes == 0, $"no garbage, not {bytes} bytes");
    }

    static long Allocated(Action<int> play)
    {
        for (int frame = 0; frame < WarmUp; frame++) play(frame);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = WarmUp; frame < WarmUp + Frames; frame++) play(frame);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
