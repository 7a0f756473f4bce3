// Runs each check of the binding, and prints its name and "ok" or what went wrong.
// The arguments are JOB=PACK, for each job.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

static class Checks
{
    static Dictionary<string, string> packs;

    static void Main(string[] arguments)
    {
        packs = arguments.Select(each => each.Split(new[] { '=' }, 2))
            .ToDictionary(each => each[0], each => each[1]);
        var groups = new[] { typeof(Calls), typeof(Errors), typeof(Garbage), typeof(Lifetimes) };
        foreach (Type group in groups)
        foreach (MethodInfo check in group.GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            string outcome = "ok";
            try { check.Invoke(null, null); }
            catch (TargetInvocationException error) { outcome = error.InnerException.ToString(); }
            Console.WriteLine($"{check.Name} {outcome.Replace('\n', ' ')}");
        }
    }

    public static byte[] Pack(string job) => File.ReadAllBytes(packs[job]);

    public static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception($"expected: {what}");
    }

    public static void Throws<T>(Action call, string words = "") where T : Exception
    {
        try { call(); }
        catch (Exception error) when (error.GetType() == typeof(T))
        {
            Expect(error.Message.Contains(words), $"\"{words}\" in \"{error.Message}\"");
            return;
        }
        throw new Exception($"expected: {typeof(T).Name} {words}");
    }
}
