// Solves the benchmark's Poisson problem with hypre's PFMG, in its fastest configuration.
//
//   mpiexec -n 2 pfmg DIMENSIONS LEVEL
//
// Prints the seconds for setup and solve, the cycles, and the largest error at any node.
// Filling the vectors is not timed.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <HYPRE_struct_ls.h>
#include <mpi.h>

// This rank's share of the unknowns, which are the interior nodes 1 to cells - 1 of each axis.
// PFMG keeps the even indices when it coarsens, so every level ends on the true boundary.
typedef struct {
    int dimensions, cells;
    HYPRE_Int lower[3], upper[3];
} Slab;

static Slab my_slab(int dimensions, int cells) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    Slab slab = {.dimensions = dimensions, .cells = cells};
    for (int axis = 0; axis < dimensions; axis++) {
        slab.lower[axis] = 1;
        slab.upper[axis] = cells - 1;
    }
    slab.lower[dimensions - 1] = 1 + (cells - 1) * rank / ranks;
    slab.upper[dimensions - 1] = (cells - 1) * (rank + 1) / ranks;
    return slab;
}

static size_t node_count(const Slab *slab) {
    size_t count = 1;
    for (int axis = 0; axis < slab->dimensions; axis++)
        count *= slab->upper[axis] - slab->lower[axis] + 1;
    return count;
}

// The coordinates of the slab's nth node in hypre's order, x fastest. They are exact, since the
// number of cells is a power of two.
static void locate(const Slab *slab, size_t n, double point[3]) {
    for (int axis = 0; axis < slab->dimensions; axis++) {
        size_t extent = slab->upper[axis] - slab->lower[axis] + 1;
        point[axis] = (double)(slab->lower[axis] + n % extent) / slab->cells;
        n /= extent;
    }
}

// The exact solution is a sum of three eigenfunctions of the Laplacian, the last in 3D only.
static double modes(int dimensions, const double p[3], double a, double b, double c) {
    double x = M_PI * p[0], y = M_PI * p[1];
    double sum = a * cos(x) - b * sin(2 * y);
    return dimensions == 2 ? sum : sum + c * sin(x) * cos(y) * cos(2 * M_PI * p[2]);
}

static double exact(int dimensions, const double point[3]) {
    return modes(dimensions, point, 1, 1, 1);
}

static double source(int dimensions, const double point[3]) {
    return M_PI * M_PI * modes(dimensions, point, 1, 4, 6);
}

// A constant stencil has no boundary rows, so boundary values move to the right-hand side.
static double right_hand_side(const Slab *slab, const double point[3]) {
    double h = 1.0 / slab->cells, value = source(slab->dimensions, point);
    for (int axis = 0; axis < slab->dimensions; axis++)
        for (int side = -1; side <= 1; side += 2) {
            double neighbour[3] = {point[0], point[1], point[2]};
            neighbour[axis] += side * h;
            if (neighbour[axis] == 0 || neighbour[axis] == 1)
                value += exact(slab->dimensions, neighbour) / (h * h);
        }
    return value;
}

// Constant entries make PFMG about twice as fast as a stored matrix does.
static HYPRE_StructMatrix negative_laplacian(const Slab *slab, HYPRE_StructGrid grid) {
    HYPRE_Int size = 2 * slab->dimensions + 1, entries[7];
    double weights[7], scale = (double)slab->cells * slab->cells;
    HYPRE_StructStencil stencil;
    HYPRE_StructStencilCreate(slab->dimensions, size, &stencil);
    for (int entry = 0; entry < size; entry++) {
        HYPRE_Int offset[3] = {0};
        if (entry > 0)
            offset[(entry - 1) / 2] = entry % 2 ? -1 : 1;
        HYPRE_StructStencilSetElement(stencil, entry, offset);
        entries[entry] = entry;
        weights[entry] = entry == 0 ? 2 * slab->dimensions * scale : -scale;
    }
    HYPRE_StructMatrix matrix;
    HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &matrix);
    HYPRE_StructMatrixSetConstantEntries(matrix, size, entries);
    HYPRE_StructMatrixInitialize(matrix);
    HYPRE_StructMatrixSetConstantValues(matrix, size, entries, weights);
    HYPRE_StructMatrixAssemble(matrix);
    return matrix;
}

static HYPRE_StructVector vector_of(Slab *slab, HYPRE_StructGrid grid, double *values) {
    HYPRE_StructVector vector;
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, &vector);
    HYPRE_StructVectorInitialize(vector);
    HYPRE_StructVectorSetBoxValues(vector, slab->lower, slab->upper, values);
    HYPRE_StructVectorAssemble(vector);
    return vector;
}

static HYPRE_StructSolver fastest_pfmg(void) {
    HYPRE_StructSolver solver;
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &solver);
    HYPRE_StructPFMGSetTol(solver, 1e-10);
    HYPRE_StructPFMGSetMaxIter(solver, 100);
    HYPRE_StructPFMGSetZeroGuess(solver);
    HYPRE_StructPFMGSetRelaxType(solver, 3);  // Red-black Gauss-Seidel, red first both ways.
    HYPRE_StructPFMGSetRAPType(solver, 1);    // Coarse stencils keep their 5 or 7 points.
    HYPRE_StructPFMGSetSkipRelax(solver, 1);  // Smooth only where all axes have been halved.
    HYPRE_StructPFMGSetNumPreRelax(solver, 2);
    HYPRE_StructPFMGSetNumPostRelax(solver, 2);
    return solver;
}

static double largest_error(const Slab *slab, const double *solution) {
    double largest = 0, point[3] = {0};
    for (size_t n = 0, count = node_count(slab); n < count; n++) {
        locate(slab, n, point);
        double error = fabs(solution[n] - exact(slab->dimensions, point));
        largest = fmax(largest, isnan(error) ? INFINITY : error);  // fmax drops a NaN.
    }
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return largest;
}

static double time_together(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

int main(int argc, char **argv) {
    int dimensions = argc == 3 ? atoi(argv[1]) : 0, level = argc == 3 ? atoi(argv[2]) : 0;
    if (dimensions < 2 || dimensions > 3 || level < 2 || dimensions * level > 30) {
        fputs("usage: pfmg 2 LEVEL (2 to 15), or pfmg 3 LEVEL (2 to 10)\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    HYPRE_Init();

    Slab slab = my_slab(dimensions, 1 << level);
    HYPRE_StructGrid grid;
    HYPRE_StructGridCreate(MPI_COMM_WORLD, dimensions, &grid);
    HYPRE_StructGridSetExtents(grid, slab.lower, slab.upper);
    HYPRE_StructGridAssemble(grid);

    size_t count = node_count(&slab);
    double *values = calloc(count, sizeof *values), point[3] = {0};
    if (!values) {
        perror("pfmg");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    HYPRE_StructVector u = vector_of(&slab, grid, values);
    for (size_t n = 0; n < count; n++) {
        locate(&slab, n, point);
        values[n] = right_hand_side(&slab, point);
    }
    HYPRE_StructVector f = vector_of(&slab, grid, values);
    HYPRE_StructMatrix A = negative_laplacian(&slab, grid);
    HYPRE_StructSolver solver = fastest_pfmg();

    double start = time_together();
    HYPRE_StructPFMGSetup(solver, A, f, u);
    HYPRE_StructPFMGSolve(solver, A, f, u);
    double seconds = time_together() - start;

    HYPRE_Int cycles;
    HYPRE_StructPFMGGetNumIterations(solver, &cycles);
    HYPRE_StructVectorGetBoxValues(u, slab.lower, slab.upper, values);
    double error = largest_error(&slab, values);

    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        printf("%.6f %d %.6e\n", seconds, (int)cycles, error);

    free(values);
    HYPRE_Finalize();
    MPI_Finalize();
    return 0;
}
