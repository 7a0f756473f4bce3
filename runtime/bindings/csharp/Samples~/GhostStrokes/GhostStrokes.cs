using System;
using System.IO;
using Playprint.Runtime;
using UnityEngine;
#if ENABLE_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

/// <summary>
/// Drag with the mouse, and a line joins the same two points in your manner. What is learned is
/// kept between runs. It needs a pack of strokes logged in pixels.
/// </summary>
[RequireComponent(typeof(LineRenderer))]
public class GhostStrokes : MonoBehaviour
{
    const int LongestStroke = 2000; // Points: half a minute at 60 frames a second.
    const float Depth = 10; // How far from the camera the line is drawn.

    /// <summary>
    /// A pack of trajectories. Unity takes it as an asset if its name ends in .bytes.
    /// </summary>
    public TextAsset pack;

    readonly PathPoint[] stroke = new PathPoint[LongestStroke];
    readonly PathPoint[] path = new PathPoint[TrajectoryModel.PathLength];
    TrajectoryProfile profile;
    int count;
    ulong seed;

    static string SaveFile => Path.Combine(Application.persistentDataPath, "ghost.profile");

    void OnEnable()
    {
        using (var model = new TrajectoryModel(pack.bytes))
        {
            try
            {
                profile = model.LoadProfile(File.ReadAllBytes(SaveFile));
            }
            catch (Exception error) when (error is IOException || error is PlayprintException)
            {
                profile = model.CreateProfile(); // A first run, or a save of another model.
            }
        }
    }

    void Update()
    {
#if ENABLE_INPUT_SYSTEM
        bool pressed = Pointer.current != null && Pointer.current.press.isPressed;
        Vector2 mouse = pressed ? Pointer.current.position.ReadValue() : Vector2.zero;
#else
        bool pressed = Input.GetMouseButton(0);
        Vector2 mouse = Input.mousePosition;
#endif
        if (pressed)
        {
            if (count < stroke.Length)
                stroke[count++] = new PathPoint(Time.unscaledTimeAsDouble, mouse.x, mouse.y);
            return;
        }
        int drawn = count;
        count = 0;
        if (drawn > 1 && profile.Learn(stroke, drawn))
            Show(stroke[0].Position, stroke[drawn - 1].Position);
    }

    void OnDisable()
    {
        if (profile == null) return;
        File.WriteAllBytes(SaveFile, profile.Save());
        profile.Dispose();
        profile = null;
    }

    void Show(PathPosition start, PathPosition goal)
    {
        profile.Sample(start, goal, seed++, path);
        var line = GetComponent<LineRenderer>();
        line.positionCount = path.Length;
        for (int at = 0; at < path.Length; at++)
        {
            var onScreen = new Vector3((float)path[at].X, (float)path[at].Y, Depth);
            line.SetPosition(at, Camera.main.ScreenToWorldPoint(onScreen));
        }
    }
}
